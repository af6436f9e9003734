//! Collision behaviour, through the public API.

mod app;
mod cases;
mod characters;
mod course;
mod events;
mod fine_points;
mod levels;
mod oracle;
mod owners;
mod parry;
mod parts;
mod projection;
mod queries;
mod random_world;
mod rare_pairs;
mod released;
mod scenes;
mod schedules;
mod seams;
mod shapes;
mod slide;
mod sliding;
mod support_shapes;
mod swept;
mod turning;
mod world;
