"""A terminal explorer for Terraform and OpenTofu debug logs. The modules are internal."""

__version__ = "0.1.0"
