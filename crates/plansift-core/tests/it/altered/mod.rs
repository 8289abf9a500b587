//! Plans with something more in them than was recorded.

mod edit;
mod second_edit;
mod situations;
