//! Keeps each dimension's world in step with the ECS.
//!
//! Change ticks show what was moved or reshaped. [`hooks`] record in [`changes`] what leaves no
//! tick behind. [`copy`] reads both into the dimension's [`space`], which also remembers for the
//! [`fixed_step`] where things were before they were moved for drawing.

pub(super) mod changes;
pub(super) mod copy;
pub(super) mod fixed_step;
pub(super) mod hooks;
pub(super) mod space;
