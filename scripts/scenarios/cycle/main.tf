# The firewall admits the gateway's address, and the gateway is created behind the firewall.

variable "office_cidr" {
  type    = string
  default = "198.51.100.0/24"
}

locals {
  trusted_cidrs = [var.office_cidr, "${module.gateway.address}/32"]
}

module "network" {
  source       = "../modules/network"
  subnet_count = 2
}

resource "terraform_data" "firewall" {
  input = { subnets = module.network.subnet_ids, allow = local.trusted_cidrs }

  provisioner "local-exec" {
    command = "cloudctl create firewall edge"
  }
}

module "gateway" {
  source      = "../modules/gateway"
  firewall_id = terraform_data.firewall.id
}

output "gateway_address" {
  value = module.gateway.address
}
