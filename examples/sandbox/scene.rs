//! A scene as plain data, and as a file.

use std::path::Path;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::kinds::{self, Kind};

const VERSION: f64 = 1.0;
const MOST_BYTES: u64 = 4 << 20;
pub const MOST_BODIES: usize = 1_000;
const MOST_POINTS: usize = 2_000;
/// Drifting bodies turn back this far from the origin.
const ARENA: Vec4 = Vec4::new(5.5, 3.8, 3.8, 2.5);

pub const PRESETS: [(&str, &str); 6] = [
    ("Separating axes", include_str!("../../assets/scenes/axes.toml")),
    ("Parametric curves", include_str!("../../assets/scenes/curves.toml")),
    ("Dichotomy", include_str!("../../assets/scenes/dichotomy.toml")),
    ("Casts and layers", include_str!("../../assets/scenes/casts.toml")),
    ("Solids", include_str!("../../assets/scenes/solids.toml")),
    ("Four dimensions", include_str!("../../assets/scenes/hyperspheres.toml")),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Space {
    #[default]
    #[serde(rename = "2d", alias = "2D")]
    Flat,
    #[serde(rename = "3d", alias = "3D")]
    Solid,
    #[serde(rename = "4d", alias = "4D")]
    Hyper,
}

impl Space {
    pub fn dimensions(self) -> usize {
        self as usize + 2
    }
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    version: f64,
    pub space: Space,
    /// Where the 3D slice of a 4D scene is, along w.
    #[serde(default)]
    pub slice: f32,
    #[serde(default, rename = "body")]
    pub bodies: Vec<Body>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Body {
    /// The name of a [`Kind`].
    pub shape: String,
    pub parameters: Vec<f32>,
    pub points: Vec<Vec2>,
    pub position: Vec4,
    /// In degrees about x, y and z.
    pub rotation: Vec3,
    pub scale: Vec3,
    pub velocity: Vec4,
    /// In degrees a second about z, or about y in 3D.
    pub spin: f32,
    pub member_of: u32,
    pub collides_with: u32,
}

impl Default for Body {
    fn default() -> Self {
        let (position, velocity, rotation, scale) = (Vec4::ZERO, Vec4::ZERO, Vec3::ZERO, Vec3::ONE);
        Self {
            shape: default(),
            parameters: default(),
            points: default(),
            position,
            rotation,
            scale,
            velocity,
            spin: 0.0,
            member_of: 1,
            collides_with: 0b1111,
        }
    }
}

impl Body {
    pub fn new(kind: &Kind, position: Vec4) -> Self {
        let parameters = kind.parameters.iter().map(|parameter| parameter.default).collect();
        Self {
            shape: kind.name.into(),
            parameters,
            points: kind.points.to_vec(),
            position,
            ..default()
        }
    }

    pub fn kind(&self) -> &'static Kind {
        kinds::named(&self.shape).expect("a scene is checked when it is loaded")
    }

    pub fn transform(&self) -> Transform {
        let Vec3 { x, y, z } = self.rotation.map(f32::to_radians);
        Transform {
            translation: self.position.xyz(),
            rotation: Quat::from_euler(EulerRot::YXZ, y, x, z),
            scale: self.scale,
        }
    }

    pub fn advance(&mut self, seconds: f32) {
        let leaving = (self.position * self.velocity.signum()).cmpgt(ARENA);
        self.velocity = Vec4::select(leaving, -self.velocity, self.velocity);
        self.position += self.velocity * seconds;
        let axis = if self.kind().space == Space::Flat { 2 } else { 1 };
        self.rotation[axis] = (self.rotation[axis] + self.spin * seconds) % 360.0;
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SceneError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Syntax(#[from] toml::de::Error),
    #[error("its version is {0}, but this sandbox reads only version {VERSION}")]
    Version(f64),
    #[error(
        "it is past the limit of 4 MiB, {MOST_BODIES} bodies, or {MOST_POINTS} points to a body"
    )]
    TooLarge,
    #[error("its space has no shape called {0:?}")]
    UnknownShape(String),
    #[error("{0:?} takes these parameters: {1}")]
    Parameters(String, String),
}

impl Scene {
    pub fn empty(space: Space) -> Self {
        Self { version: VERSION, space, ..default() }
    }

    pub fn load(path: &Path) -> Result<Self, SceneError> {
        if path.metadata()?.len() > MOST_BYTES {
            return Err(SceneError::TooLarge);
        }
        Self::from_toml(&std::fs::read_to_string(path)?)
    }

    pub fn from_toml(text: &str) -> Result<Self, SceneError> {
        // The version is read first, since a later one may have other keys.
        #[derive(Deserialize)]
        struct Header {
            version: f64,
        }
        let Header { version } = toml::from_str(text)?;
        if version != VERSION {
            return Err(SceneError::Version(version));
        }
        let mut scene: Self = toml::from_str(text)?;
        if scene.bodies.len() > MOST_BODIES
            || scene.bodies.iter().any(|body| body.points.len() > MOST_POINTS)
        {
            return Err(SceneError::TooLarge);
        }
        for body in &mut scene.bodies {
            let kind = kinds::named(&body.shape).filter(|kind| kind.space == scene.space);
            let kind = kind.ok_or_else(|| SceneError::UnknownShape(body.shape.clone()))?;
            let Body { shape, parameters, points, .. } = Body::new(kind, Vec4::ZERO);
            body.shape = shape;
            if body.parameters.is_empty() {
                body.parameters = parameters;
            }
            if body.points.is_empty() {
                body.points = points;
            }
            let in_range = kind
                .parameters
                .iter()
                .zip(&body.parameters)
                .all(|(wanted, value)| wanted.range.contains(value));
            if !in_range || body.parameters.len() != kind.parameters.len() {
                let wanted = kind.parameters.iter().map(|it| {
                    format!("{} from {} to {}", it.name, it.range.start(), it.range.end())
                });
                return Err(SceneError::Parameters(
                    body.shape.clone(),
                    wanted.collect::<Vec<_>>().join(", "),
                ));
            }
        }
        Ok(scene)
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a scene is only numbers and words")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn presets_load_and_survive_saving_however_the_file_is_kept() {
        for (name, text) in PRESETS {
            let scene = Scene::from_toml(text).unwrap();
            assert!(
                scene.bodies.len() > 1
                    && scene.bodies.iter().all(|body| body.kind().build(body).is_ok()),
                "{name}"
            );
            let shout = |line: &str| {
                line.split_once('"')
                    .map_or(line.into(), |(key, value)| format!("{key}\"{}", value.to_uppercase()))
            };
            let shouted = text.lines().map(shout).collect::<Vec<_>>().join("\r\n");
            for saved in [
                scene.to_toml(),
                format!("\u{feff}{text}"),
                text.replace(".0,", ",").replace(".0]", "]"),
                shouted,
            ] {
                assert_eq!(Scene::from_toml(&saved).unwrap(), scene, "{saved}");
            }
        }
    }

    #[test]
    fn bad_scenes_name_their_fault() {
        for (text, cause) in [
            ("version = 2\nnew = 1", "version is 2"),
            ("version = 1\nspace = '2d'\n[[body]]\nshape = 'cone'", "\"cone\""),
            (
                "version = 1\nspace = '2d'\n[[body]]\nshape = 'circle'\nparameters = [nan]",
                "radius from",
            ),
            ("version = 1\nspace = '2d'\n[[body]]\nshape = 'circle'\npositon = 1", "positon"),
        ] {
            let message = Scene::from_toml(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
