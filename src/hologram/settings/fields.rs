//! The declaration of every setting.

use std::path::PathBuf;

use serde::Serialize;

use super::value::{Blank, Dialect, Fill, Placement, Sample, Units, Up, Value};

/// What there is to say about one of the [`Settings`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// The field of [`Settings`] that holds it: `subject`, `plate` or `machine`.
    pub part: &'static str,
    /// The heading that it belongs under.
    pub group: &'static str,
    /// Its key in a file, and its name in [`Settings::set`].
    pub name: &'static str,
    /// Its unit, or the form of its value.
    pub unit: &'static str,
    /// What it does.
    pub help: &'static str,
    /// The least and the most that each of its numbers may be.
    pub range: std::ops::RangeInclusive<f64>,
}

macro_rules! settings {
    ($(#[doc = $part_doc:literal] $part:ident: $Part:ident {
        $($group:literal {$(
            $(#[doc = $doc:literal])+
            $name:ident $(as $key:literal)?: $type:ty = $default:expr, $unit:literal $(, $range:expr)?;
        )*})*
    })*) => {
        /// How one model becomes toolpaths. Lengths are in millimetres and angles in degrees,
        /// whatever `units` the G-code is written in. Start from the default and change fields.
        #[derive(Clone, Debug, Default, PartialEq, Serialize)]
        #[non_exhaustive]
        pub struct Settings {
            $(#[doc = $part_doc] #[serde(flatten)] pub $part: $Part,)*
        }

        $(
            #[doc = $part_doc]
            #[derive(Clone, Debug, PartialEq, Serialize)]
            #[non_exhaustive]
            pub struct $Part {
                $($($(#[doc = $doc])+ $(#[serde(rename = $key)])? pub $name: $type,)*)*
            }

            impl Default for $Part {
                fn default() -> Self {
                    Self { $($($name: $default,)*)* }
                }
            }
        )*

        impl Settings {
            /// Every setting, in order.
            pub const FIELDS: &[Field] = &[$($($(Field {
                part: stringify!($part),
                group: $group,
                name: [$($key,)? stringify!($name)][0],
                unit: $unit,
                help: concat!($($doc),+).trim_ascii(),
                range: settings!(@range $($range)?),
            },)*)*)*];

            pub(super) fn values(&self) -> impl Iterator<Item = (&'static Field, &dyn Value)> {
                Self::FIELDS.iter().zip([$($($(&self.$part.$name as &dyn Value,)*)*)*])
            }

            pub(super) fn values_mut(
                &mut self,
            ) -> impl Iterator<Item = (&'static Field, &mut dyn Value)> {
                Self::FIELDS.iter().zip([$($($(&mut self.$part.$name as &mut dyn Value,)*)*)*])
            }
        }
    };
    (@range $range:expr) => { $range };
    (@range) => { 0.0..=0.0 };
}

settings! {
    /// How one subject is posed, placed and turned into points.
    subject: SubjectSettings {
        "Pose and place" {
            /// Which of the model's axes is up. Auto takes z for STL and 3MF, and y for the rest.
            up: Up = Up::Auto, "auto|y|z";
            /// Turns the model on the spot, its front to the right. Unset, it faces the viewer
            /// unless that shows no depth.
            turn: Option<f64> = None, "degrees", -360.0..=360.0;
            /// Tilts the turned model toward the viewer, to show its top. It stays upright.
            tilt: Option<f64> = None, "degrees", -90.0..=90.0;
            /// Rotates the model about the plate's x, then y, then z, before any turn and tilt.
            rotate: [f64; 3] = [0.0; 3], "X,Y,Z", -360.0..=360.0;
            /// The larger of the subject's width and height. Unset, it is as large as fits.
            size: Option<f64> = None, "mm", 0.1..=2000.0;
            /// The subject's middle, from the plate's lower left corner. Unset, it is centred.
            at: Option<[f64; 2]> = None, "X,Y", 0.0..=2000.0;
            /// Auto makes a relief that straddles the plate, and floats what is flat. The others
            /// keep depth in proportion.
            placement: Placement = Placement::Auto, "auto|behind|through|front";
            /// The model's depth. Unset, a relief takes about a tenth of the plate's width, and
            /// other placements up to a quarter.
            depth: Option<f64> = None, "mm", 0.0..=1000.0;
            /// Multiplies the model's depth.
            depth_scale: f64 = 1.0, "factor", 0.0..=10.0;
            /// The space between the surface and a subject behind or in front of it. Unset, it is
            /// 2 mm, or enough for a flat subject to be seen to move.
            gap: Option<f64> = None, "mm", 0.0..=1000.0;
            /// The azimuths between which the subject shows, negative to the left. Unset, it
            /// always shows.
            seen_from: Option<[f64; 2]> = None, "FROM,TO", -90.0..=90.0;
        }
        "Text, drawings and pictures" {
            /// The height of a text's capitals, in place of a size.
            text_height: Option<f64> = None, "mm", 1.0..=2000.0;
            /// Whether the shapes of a text or a drawing are filled, or only outlined.
            fill: Fill = Fill::Filled, "filled|outlined";
            /// Makes a text or a drawing a solid of this depth.
            extrude: Option<f64> = None, "mm", 0.1..=1000.0;
            /// Makes the dark parts of a picture glint, in place of the light ones.
            invert: bool = false, "true|false";
        }
        "Points" {
            /// Where points are taken from. Auto draws outlines and creases, and stipples the tone.
            sample: Vec<Sample> = vec![Sample::Auto], "auto|vertices|edges|surface,...";
            /// The distance between neighbouring points. Unset, auto sampling takes as many as
            /// the plate holds, and the other ways take 1.5 mm.
            spacing: Option<f64> = None, "mm", 0.01..=100.0;
            /// An edge is a crease where its faces turn by more than this.
            crease_angle: f64 = 35.0, "degrees", 0.0..=180.0;
        }
    }
    /// The plate, and the light and the views that it is made for.
    plate: PlateSettings {
        "Plate" {
            /// The plate's width and height. One length gives a square, or a disc's diameter.
            size as "plate": [f64; 2] = [100.0, 100.0], "WxH", 5.0..=2000.0;
            /// The plate's shape.
            blank: Blank = Blank::Rectangle, "rectangle|round";
            /// The border that no cut enters.
            margin: f64 = 5.0, "mm", 0.0..=1000.0;
            /// A hole that cuts stay 1 mm clear of: its centre, and its diameter.
            hole: Option<[f64; 3]> = None, "X,Y,DIAMETER", 0.0..=2000.0;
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
            /// Cuts grooves in stripes, so that each glint stays in a band of this height. It costs
            /// plunges.
            stripe: Option<f64> = None, "mm", 0.1..=100.0;
        }
    }
    /// The tool, and the machine that moves it.
    machine: MachineSettings {
        "Tool and grooves" {
            /// The included angle of the tool's tip.
            tip_angle: f64 = 120.0, "degrees", 10.0..=179.0;
            /// How far below the surface the tool goes.
            cut_depth: f64 = 0.025, "mm", 0.001..=3.0;
            /// The width that the tool really cuts. Unset, it is that of a rigid tip at the cut
            /// depth. A spring-loaded one cuts less.
            groove_width: Option<f64> = None, "mm", 0.001..=2.0;
            /// The least distance between two cuts. Unset, it is the groove's width, or 0.1 mm if
            /// that is more.
            clearance: Option<f64> = None, "mm", 0.0..=2.0;
            /// Lets grooves cross. That allows more points with one plunge each, but many
            /// crossings dull a real plate.
            crossings: bool = false, "true|false";
            /// How far a piece of groove may move up or down to avoid being cut away.
            max_shift: f64 = 0.5, "mm", 0.0..=2.0;
            /// How far a written curve may be from the true groove.
            tolerance: f64 = 0.01, "mm", 0.001..=1.0;
            /// Cuts every groove from left to right, for a tip that drags well only one way.
            one_way: bool = false, "true|false";
        }
        "Machine" {
            /// The controller that the G-code is for. grblHAL and FluidNC take grbl.
            dialect: Dialect = Dialect::Grbl, "grbl|linuxcnc|marlin";
            /// The motors' steps in x and y ($100, $101). With them, grooves are cut as lines
            /// between whole steps, which glint truer than a controller's own chords.
            steps_per_mm: Option<[f64; 2]> = None, "STEPS", 10.0..=100_000.0;
            /// The acceleration in mm/s², of every axis or of x, y and z ($120 to $122).
            acceleration: Option<[f64; 3]> = None, "MM/S2", 0.1..=100_000.0;
            /// The top speed in x and y ($110), for the time and for Marlin's travel moves.
            rapid_feed: f64 = 3000.0, "mm/min", 1.0..=100_000.0;
            /// The top speed in z ($112). Unset, it is that of x and y.
            z_rapid_feed: Option<f64> = None, "mm/min", 1.0..=100_000.0;
            /// The controller's own arc tolerance ($12), as it is set. It is only simulated.
            arc_tolerance: f64 = 0.002, "mm", 1e-6..=1.0;
            /// The controller's own junction deviation ($11), as it is set. It is only simulated.
            junction_deviation: f64 = 0.01, "mm", 0.0..=10.0;
        }
        "Cutting" {
            /// The units that the G-code is written in. Other settings stay in millimetres.
            units: Units = Units::Mm, "mm|inch";
            /// The point of the plate that is the work origin, from its lower left corner.
            origin: [f64; 2] = [0.0; 2], "X,Y", -2000.0..=2000.0;
            /// How far above the surface the tool travels.
            safe_height: f64 = 2.0, "mm", 0.1..=100.0;
            /// How far above the surface the tool starts and ends, to pass over clamps.
            park_height: f64 = 10.0, "mm", 0.1..=200.0;
            /// The speed along a groove.
            feed: f64 = 600.0, "mm/min", 1.0..=20_000.0;
            /// The speed into the plate.
            plunge_feed: f64 = 150.0, "mm/min", 1.0..=20_000.0;
            /// A probed grid of x, y and z, in millimetres from the work origin, for the tool to
            /// follow.
            height_map: Option<PathBuf> = None, "FILE";
            /// Thins the picture evenly until it can be cut in this time.
            time_budget: Option<f64> = None, "minutes", 1.0..=1e6;
        }
        "Your own G-code" {
            /// Your own G-code, run before the first move.
            header: String = String::new(), "G-code";
            /// Your own G-code, run after the last lift.
            footer: String = String::new(), "G-code";
        }
    }
}

impl MachineSettings {
    /// The clearance that is left between cuts narrower than it, in millimetres.
    const USUAL_CLEARANCE: f64 = 0.1;

    /// The width that the tool cuts: `groove_width`, or that of a rigid tip.
    pub fn cut_width(&self) -> f64 {
        let rigid = 2.0 * self.cut_depth * (self.tip_angle / 2.0).to_radians().tan();
        self.groove_width.unwrap_or(rigid)
    }

    /// The least distance between two cuts: `clearance`, or what the tool needs.
    pub fn least_clearance(&self) -> f64 {
        self.clearance.unwrap_or(self.cut_width().max(Self::USUAL_CLEARANCE))
    }

    /// The steps a millimetre, if they are known and the controller cuts arcs as chords.
    pub(in crate::hologram) fn lattice(&self) -> Option<[f64; 2]> {
        self.steps_per_mm.filter(|_| self.dialect != Dialect::LinuxCnc)
    }
}
