//! How a plate will look. Glints come from the toolpath's own curves, never from the model.
//!
//! `read` makes an `engraving` of a file, which finds its glints from a `viewpoint`. `exposure`
//! draws those as a `picture`, and `contact_sheet` draws a model from many sides.

mod contact_sheet;
mod engraving;
mod exposure;
mod gcode;
mod picture;
mod read;
mod viewpoint;

pub use contact_sheet::contact_sheet;
pub use engraving::Engraving;
pub use picture::Picture;
pub use viewpoint::Viewpoint;
