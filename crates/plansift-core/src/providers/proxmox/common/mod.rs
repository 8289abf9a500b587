//! What both providers do alike.

pub(super) mod edit;
pub(super) mod imported;
pub(super) mod nics;
pub(super) mod rows;
pub(super) mod slots;
pub(super) mod spec;
pub(super) mod spelling;
pub(super) mod template;
pub(super) mod undeclared;
