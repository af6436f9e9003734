//! The kinds of value that a setting can have, to and from text.

use std::path::PathBuf;

use serde::Serialize;

use super::measure::{Measure, single};

pub(super) trait Value {
    /// The error says what the text must be.
    fn assign(&mut self, text: &str, measure: Measure) -> Result<(), String>;
    fn text(&self) -> String;
    fn numbers(&self) -> &[f64] {
        &[]
    }
}

impl Value for f64 {
    fn assign(&mut self, text: &str, measure: Measure) -> Result<(), String> {
        *self = single(measure, text).ok_or_else(|| measure.expectation())?;
        Ok(())
    }
    fn text(&self) -> String {
        self.to_string()
    }
    fn numbers(&self) -> &[f64] {
        std::slice::from_ref(self)
    }
}

impl<T: Value + Default> Value for Option<T> {
    fn assign(&mut self, text: &str, measure: Measure) -> Result<(), String> {
        if ["auto", "none", "off"].contains(&text.trim().to_lowercase().as_str()) {
            *self = None;
        } else {
            let mut value = T::default();
            value.assign(text, measure)?;
            *self = Some(value);
        }
        Ok(())
    }
    fn text(&self) -> String {
        self.as_ref().map_or("none".into(), Value::text)
    }
    fn numbers(&self) -> &[f64] {
        self.as_ref().map_or(&[], Value::numbers)
    }
}

impl<const N: usize> Value for [f64; N] {
    fn assign(&mut self, text: &str, measure: Measure) -> Result<(), String> {
        let numbers = measure.parse_list(text).and_then(|numbers| numbers.try_into().ok());
        *self = numbers.ok_or(format!("{N} numbers, parted by x or commas"))?;
        Ok(())
    }
    fn text(&self) -> String {
        self.map(|number| number.text()).join(",")
    }
    fn numbers(&self) -> &[f64] {
        self
    }
}

impl Value for bool {
    fn assign(&mut self, text: &str, _: Measure) -> Result<(), String> {
        *self = text.trim().to_lowercase().parse().map_err(|_| "true or false")?;
        Ok(())
    }
    fn text(&self) -> String {
        self.to_string()
    }
}

impl Value for String {
    fn assign(&mut self, text: &str, _: Measure) -> Result<(), String> {
        *self = text.replace("\r\n", "\n");
        Ok(())
    }
    fn text(&self) -> String {
        self.clone()
    }
}

impl Value for PathBuf {
    fn assign(&mut self, text: &str, _: Measure) -> Result<(), String> {
        *self = text.into();
        Ok(())
    }
    fn text(&self) -> String {
        self.display().to_string()
    }
}

impl Value for Vec<Sample> {
    fn assign(&mut self, text: &str, measure: Measure) -> Result<(), String> {
        let parse = |name| {
            let mut sample = Sample::Auto;
            sample.assign(name, measure).map(|()| sample)
        };
        *self = text.split(',').map(parse).collect::<Result<_, _>>()?;
        Ok(())
    }
    fn text(&self) -> String {
        self.iter().map(Value::text).collect::<Vec<_>>().join(",")
    }
}

macro_rules! choices {
    ($(#[$doc:meta] $name:ident { $(#[$variant_doc:meta] $variant:ident = $word:literal $(| $alias:literal)*,)* })*) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        #[non_exhaustive]
        pub enum $name {
            $(#[$variant_doc] #[serde(rename = $word)] $variant,)*
        }

        impl Value for $name {
            fn assign(&mut self, text: &str, _: Measure) -> Result<(), String> {
                *self = match text.trim().to_lowercase().as_str() {
                    $($word $(| $alias)* => Self::$variant,)*
                    _ => return Err(format!("one of {}", [$($word),*].join(", "))),
                };
                Ok(())
            }
            fn text(&self) -> String {
                match self { $(Self::$variant => $word.into(),)* }
            }
        }
    )*};
}

choices! {
    /// Which of a model's axes is up.
    Up {
        /// As is usual for its format. A flat model is also turned to face the viewer.
        Auto = "auto",
        /// As in OBJ and glTF.
        Y = "y",
        /// As in STL.
        Z = "z",
    }
    /// Where a model floats.
    Placement {
        /// A model is a relief that straddles the plate. A flat subject floats clear of it.
        Auto = "auto",
        /// Behind the plate.
        Behind = "behind",
        /// Half behind and half in front.
        Through = "through",
        /// In front of the plate.
        Front = "front",
    }
    /// Where points are taken from.
    Sample {
        /// Outlines and creases, and a stipple of the shading or the tone.
        Auto = "auto",
        /// Every vertex.
        Vertices = "vertices",
        /// Creases, open rims and lines; or every edge of a model that has none of those.
        Edges = "edges",
        /// Evenly over the faces.
        Surface = "surface",
    }
    /// What is shown of the shapes of a text or a drawing.
    Fill {
        /// Their tone, with their outlines unless they are too thin to have two sides.
        Filled = "filled" | "fill",
        /// Their outlines alone.
        Outlined = "outlined" | "outline",
    }
    /// The shape of the blank that is cut.
    Blank {
        /// A rectangle.
        Rectangle = "rectangle",
        /// A disc.
        Round = "round" | "circle",
    }
    /// A family of controllers.
    Dialect {
        /// GRBL, grblHAL and FluidNC.
        Grbl = "grbl" | "grblhal" | "fluidnc",
        /// LinuxCNC.
        LinuxCnc = "linuxcnc",
        /// Marlin, built with arc support.
        Marlin = "marlin",
    }
    /// The units of a G-code file.
    Units {
        /// Millimetres.
        Mm = "mm",
        /// Inches.
        Inch = "inch" | "inches" | "in",
    }
}
