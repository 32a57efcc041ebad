# Everything works. With -parallelism=3 the buckets, zone and VPC compete for slots at the start, and the
# chain from the VPC through the cluster to DNS sets the total time.

variable "buckets" {
  type    = set(string)
  default = ["assets", "backups", "logs"]
}

locals {
  node_pools = { general = "standard-4", batch = "highcpu-8" }
}

resource "terraform_data" "bucket" {
  for_each = var.buckets

  provisioner "local-exec" {
    command = "cloudctl create bucket shop-${each.key}"
  }
}

module "network" {
  source       = "../modules/network"
  subnet_count = 3
}

module "database" {
  source     = "../modules/database"
  name       = "orders"
  subnet_ids = module.network.subnet_ids
}

module "cluster" {
  source     = "../modules/cluster"
  subnet_ids = module.network.subnet_ids
  node_pools = local.node_pools
}

resource "terraform_data" "release" {
  input            = "ingress.${module.cluster.endpoint}"
  triggers_replace = module.database.endpoint

  provisioner "local-exec" {
    command = "cloudctl create release storefront"
  }
}

module "dns" {
  source  = "../modules/dns"
  records = { shop = terraform_data.release.output }
}

output "ingress" {
  value = terraform_data.release.output
}
