//! Explains a Terraform or OpenTofu plan: bytes in, report out.

pub mod report;
