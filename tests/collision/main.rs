//! Collision behaviour, through the public API.

mod app;
mod cases;
mod events;
mod oracle;
mod parry;
mod projection;
mod queries;
mod random_world;
mod shapes;
mod slide;
mod support_shapes;
mod swept;
