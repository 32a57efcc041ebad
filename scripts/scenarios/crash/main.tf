# The database's name is too long, so the random provider panics. The bastion finishes; the database and
# the API never start.

variable "environment" {
  type    = string
  default = "production-eu-west"
}

module "network" {
  source       = "../modules/network"
  subnet_count = 2
}

module "database" {
  source     = "../modules/database"
  name       = "orders-${var.environment}"
  subnet_ids = module.network.subnet_ids
}

resource "terraform_data" "bastion" {
  triggers_replace = module.network.subnet_ids[0]

  provisioner "local-exec" {
    command = "cloudctl create vm bastion"
  }
}

resource "terraform_data" "api" {
  count = 2
  input = { database = module.database.endpoint }

  provisioner "local-exec" {
    command = "cloudctl create vm api-${count.index}"
  }
}

output "database_endpoint" {
  value = module.database.endpoint
}

output "api_ids" {
  value = terraform_data.api[*].id
}
