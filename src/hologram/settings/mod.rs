//! Everything that a maker can choose.
//!
//! Each setting is declared once, with its default, range and help. The command line's flags, the
//! keys of a settings file and the studio's tooltips all come from that declaration.

mod file;
mod value;

use serde::Serialize;
use value::Value;
pub use value::{Dialect, Placement, Sample, Units, Up};

/// Why a setting cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// No setting has this name.
    #[error("there is no setting called `{0}`")]
    UnknownKey(String),
    /// A value is of the wrong kind, out of range, or at odds with another.
    #[error("`{key}` is {value:?}, but must be {expected}")]
    BadValue {
        /// The setting's name.
        key: &'static str,
        /// What it was.
        value: String,
        /// What it may be.
        expected: String,
    },
    /// A settings file is not TOML.
    #[error("{0}")]
    Syntax(String),
    /// A settings file is of a version that this release does not know.
    #[error("the file's `version` is {0}, but this release reads only version 1")]
    Version(String),
}

/// What there is to say about one of the [`Settings`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// The heading that it belongs under.
    pub group: &'static str,
    /// The field's name, which is also its key in a file.
    pub name: &'static str,
    /// Its unit, or the form of its value.
    pub unit: &'static str,
    /// What it does.
    pub help: &'static str,
    /// The least and the most that each of its numbers may be.
    pub range: std::ops::RangeInclusive<f64>,
}

macro_rules! settings {
    ($($group:literal { $($(#[doc = $doc:literal])+ $name:ident: $type:ty = $default:expr, $unit:literal $(, $range:expr)?;)* })*) => {
        /// How a model becomes toolpaths. Lengths are in millimetres and angles in degrees, whatever
        /// `units` the G-code is written in. Start from the default and change fields.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[non_exhaustive]
        pub struct Settings {
            $($($(#[doc = $doc])+ pub $name: $type,)*)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($($name: $default,)*)* }
            }
        }

        impl Settings {
            /// Every setting, in order.
            pub const FIELDS: &[Field] = &[$($(Field {
                group: $group,
                name: stringify!($name),
                unit: $unit,
                help: concat!($($doc),+).trim_ascii(),
                range: settings!(@range $($range)?),
            },)*)*];

            fn values(&self) -> impl Iterator<Item = (&'static Field, &dyn Value)> {
                Self::FIELDS.iter().zip([$($(&self.$name as &dyn Value,)*)*])
            }

            fn values_mut(&mut self) -> impl Iterator<Item = (&'static Field, &mut dyn Value)> {
                Self::FIELDS.iter().zip([$($(&mut self.$name as &mut dyn Value,)*)*])
            }
        }
    };
    (@range $range:expr) => { $range };
    (@range) => { 0.0..=0.0 };
}

settings! {
    "Plate and model" {
        /// The plate's width and height.
        plate: [f64; 2] = [100.0, 100.0], "WxH", 5.0..=2000.0;
        /// The border that no cut enters.
        margin: f64 = 5.0, "mm", 0.0..=1000.0;
        /// Which of the model's axes is up. Auto takes z for STL and y for the rest.
        up: Up = Up::Auto, "auto|y|z";
        /// Turns the upright model about the plate's x, then y, then z.
        rotate: [f64; 3] = [0.0; 3], "X,Y,Z", -360.0..=360.0;
        /// The larger of the model's width and height. Unset, it is as large as fits.
        size: Option<f64> = None, "mm", 0.1..=2000.0;
        /// The model's depth. Unset, it keeps its proportions up to a quarter of the plate's width.
        depth: Option<f64> = None, "mm", 0.0..=1000.0;
        /// Multiplies the model's depth.
        depth_scale: f64 = 1.0, "factor", 0.0..=10.0;
        /// Where the model floats.
        placement: Placement = Placement::Behind, "behind|through|front";
        /// The space between the surface and a model behind or in front of it. This is a flat drawing's depth.
        gap: f64 = 2.0, "mm", 0.0..=1000.0;
        /// Makes an SVG drawing a solid of this depth.
        extrude: Option<f64> = None, "mm", 0.1..=1000.0;
    }
    "Points" {
        /// Where points are taken from. Auto draws creases and outlines, and shades smooth surfaces.
        sample: Vec<Sample> = vec![Sample::Auto], "auto|vertices|edges|surface,...";
        /// The distance between neighbouring points.
        spacing: f64 = 1.5, "mm", 0.01..=100.0;
        /// An edge is a crease where its faces turn by more than this.
        crease_angle: f64 = 35.0, "degrees", 0.0..=180.0;
    }
    "Light and view" {
        /// The lamp's angle above the plate's normal.
        light_altitude: f64 = 45.0, "degrees", 10.0..=80.0;
        /// How far to each side the image can be seen from.
        view_range: f64 = 30.0, "degrees", 2.0..=60.0;
        /// The lamp's distance from the plate's centre. Unset, it is as far as the sun.
        lamp_distance: Option<f64> = None, "mm", 50.0..=1e6;
        /// The eye's distance from the plate, level with its centre. Unset, it is far away.
        eye_distance: Option<f64> = None, "mm", 50.0..=1e6;
        /// Cuts grooves in stripes, so that each glint stays in a band of this height. It costs plunges.
        stripe: Option<f64> = None, "mm", 0.1..=100.0;
    }
    "Grooves" {
        /// The least distance between two cuts.
        clearance: f64 = 0.1, "mm", 0.0..=2.0;
        /// How far a piece of groove may move up or down to avoid being cut away.
        max_shift: f64 = 0.5, "mm", 0.0..=2.0;
        /// How far a written curve may be from the true groove.
        tolerance: f64 = 0.01, "mm", 0.001..=1.0;
    }
    "Machine" {
        /// The included angle of the tool's tip, for the report of the view range that it can show.
        tip_angle: f64 = 120.0, "degrees", 10.0..=179.0;
        /// The controller that the G-code is for. grblHAL and FluidNC take grbl.
        dialect: Dialect = Dialect::Grbl, "grbl|linuxcnc|marlin";
        /// The units that the G-code is written in.
        units: Units = Units::Mm, "mm|inch";
        /// The point of the plate that is the work origin, from its lower left corner.
        origin: [f64; 2] = [0.0; 2], "X,Y", -2000.0..=2000.0;
        /// How far below the surface the tool goes.
        cut_depth: f64 = 0.05, "mm", 0.001..=3.0;
        /// How far above the surface the tool travels.
        safe_height: f64 = 2.0, "mm", 0.1..=100.0;
        /// How far above the surface the tool starts and ends, to pass over clamps.
        park_height: f64 = 10.0, "mm", 0.1..=200.0;
        /// The speed along a groove.
        feed: f64 = 600.0, "mm/min", 1.0..=20_000.0;
        /// The speed into the plate.
        plunge_feed: f64 = 150.0, "mm/min", 1.0..=20_000.0;
        /// The machine's rapid speed, for the estimate of time and for Marlin's travel moves.
        rapid_feed: f64 = 3000.0, "mm/min", 1.0..=100_000.0;
        /// Cuts every groove from left to right, for a tip that drags well only one way.
        one_way: bool = false, "true|false";
    }
    "Your own G-code" {
        /// Your own G-code, run before the first move.
        header: String = String::new(), "G-code";
        /// Your own G-code, run after the last lift.
        footer: String = String::new(), "G-code";
    }
}

impl Settings {
    /// The longest line that every controller takes.
    pub(super) const LINE_LENGTH: usize = 70;

    /// Sets one setting from text, in any letter case. `-` and `_` are the same in a name.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), SettingsError> {
        let key = name.replace('-', "_");
        let (field, value) = self
            .values_mut()
            .find(|(field, _)| field.name == key)
            .ok_or_else(|| SettingsError::UnknownKey(name.into()))?;
        value.assign(text).map_err(|expected| SettingsError::BadValue {
            key: field.name,
            value: text.into(),
            expected,
        })
    }

    /// One setting as text that [`set`](Self::set) reads.
    pub fn get(&self, name: &str) -> Option<String> {
        self.values().find(|(field, _)| field.name == name).map(|(_, value)| value.text())
    }

    /// Checks each setting's range, and the settings against each other. Building does this first.
    pub fn validate(&self) -> Result<(), SettingsError> {
        let require = |holds: bool, key: &'static str, expected: String| {
            let value = || self.get(key).unwrap_or_default();
            holds.then_some(()).ok_or_else(|| SettingsError::BadValue {
                key,
                value: value(),
                expected,
            })
        };
        for (Field { name, range, .. }, value) in self.values() {
            let in_range = value.numbers().iter().all(|number| range.contains(number));
            require(in_range, name, format!("from {} to {}", range.start(), range.end()))?;
        }
        let [width, height] = self.plate;
        require(
            2.0 * self.margin < width.min(height),
            "margin",
            "less than half the plate".into(),
        )?;
        require(!self.sample.is_empty(), "sample", "at least one way of sampling".into())?;
        let stock_marlin = self.dialect != Dialect::Marlin || self.units == Units::Mm;
        require(stock_marlin, "units", "mm for Marlin, whose stock builds ignore inches".into())?;

        // Over the top of the plate, the lamp must stay well above the eye's mirror image.
        let lift = self.light_altitude.to_radians().sin();
        let nearness =
            |distance: Option<f64>| distance.map_or(0.0, |distance| width.max(height) / distance);
        let (lamp, eye) = (nearness(self.lamp_distance), nearness(self.eye_distance));
        let key = if lamp > eye { "lamp_distance" } else { "eye_distance" };
        require(
            lamp + eye <= lift,
            key,
            "farther, for a plate this large under a light this low".into(),
        )?;

        // A stripe must be long enough to cut where the groove is steepest.
        let least = (5.0 * self.view_range.to_radians().sin() / lift).ceil() / 10.0;
        require(
            self.stripe.is_none_or(|band| band >= least),
            "stripe",
            format!("at least {least} for this light and view"),
        )?;
        for (key, code) in [("header", &self.header), ("footer", &self.footer)] {
            let plain = |line: &str| {
                line.len() <= Self::LINE_LENGTH
                    && line.bytes().all(|byte| (b' '..=b'~').contains(&byte))
            };
            require(
                code.lines().all(plain),
                key,
                format!("printable ASCII, in lines of up to {} characters", Self::LINE_LENGTH),
            )?;
        }
        Ok(())
    }
}
