variable "firewall_id" {
  type = string
}

resource "terraform_data" "load_balancer" {
  input            = "203.0.113.10"
  triggers_replace = var.firewall_id

  provisioner "local-exec" {
    command = "cloudctl create load-balancer public"
  }
}

output "address" {
  value = terraform_data.load_balancer.output
}
