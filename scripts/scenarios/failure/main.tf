# The GPU node pool is over quota. The release and its DNS records wait for the cluster, and never start.

variable "node_pools" {
  type    = map(string)
  default = { general = "standard-4", inference = "gpu-large" }
}

locals {
  hosts = ["api", "www"]
}

module "network" {
  source       = "../modules/network"
  subnet_count = 2
}

module "cluster" {
  source     = "../modules/cluster"
  subnet_ids = module.network.subnet_ids
  node_pools = var.node_pools
}

resource "terraform_data" "release" {
  input = "ingress.${module.cluster.endpoint}"

  provisioner "local-exec" {
    command = "cloudctl create release storefront"
  }
}

module "dns" {
  source  = "../modules/dns"
  records = { for host in local.hosts : host => terraform_data.release.output }
}

output "ingress" {
  value = terraform_data.release.output
}
