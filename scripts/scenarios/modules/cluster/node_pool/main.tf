variable "cluster_id" {
  type = string
}

variable "pool" {
  type = object({ name = string, machine_type = string })
}

resource "terraform_data" "nodes" {
  triggers_replace = var.cluster_id

  provisioner "local-exec" {
    command = "cloudctl create node-pool ${var.pool.name} ${var.pool.machine_type}"
  }
}
