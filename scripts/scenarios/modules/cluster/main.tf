variable "subnet_ids" {
  type = list(string)
}

variable "node_pools" {
  description = "Machine type by pool name."
  type        = map(string)
}

resource "terraform_data" "control_plane" {
  input            = "k8s.internal"
  triggers_replace = var.subnet_ids

  provisioner "local-exec" {
    command = "cloudctl create control-plane main"
  }
}

module "node_pool" {
  source   = "./node_pool"
  for_each = var.node_pools

  cluster_id = terraform_data.control_plane.id
  pool       = { name = each.key, machine_type = each.value }
}

output "endpoint" {
  value = terraform_data.control_plane.output

  # A cluster without nodes cannot run anything yet.
  depends_on = [module.node_pool]
}
