terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}

variable "name" {
  type = string
}

variable "subnet_ids" {
  type = list(string)
}

# Names may have 24 characters, and a random suffix fills what is left. The bug: a longer name makes
# byte_length negative.
resource "random_id" "name" {
  prefix      = "${var.name}-"
  byte_length = floor((23 - length(var.name)) / 2)
  keepers     = { subnets = join(",", var.subnet_ids) }
}

resource "terraform_data" "primary" {
  input = "${random_id.name.hex}.db.internal"

  provisioner "local-exec" {
    command = "cloudctl create database ${random_id.name.hex}"
  }
}

output "endpoint" {
  value = terraform_data.primary.output
}
