variable "records" {
  description = "CNAME target by host name."
  type        = map(string)
}

resource "terraform_data" "zone" {
  input = "example.com"

  provisioner "local-exec" {
    command = "cloudctl create zone ${self.input}"
  }
}

resource "terraform_data" "record" {
  for_each = var.records
  input    = "${each.key}.${terraform_data.zone.output}"

  provisioner "local-exec" {
    command = "cloudctl create record ${self.input} ${each.value}"
  }
}
