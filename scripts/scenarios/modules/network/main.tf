variable "subnet_count" {
  type = number
}

resource "terraform_data" "vpc" {
  input = "10.20.0.0/16"

  provisioner "local-exec" {
    command = "cloudctl create vpc main ${self.input}"
  }
}

resource "terraform_data" "subnet" {
  count = var.subnet_count
  input = cidrsubnet(terraform_data.vpc.output, 8, count.index)

  provisioner "local-exec" {
    command = "cloudctl create subnet private-${count.index} ${self.input}"
  }
}

output "subnet_ids" {
  value = terraform_data.subnet[*].id
}
