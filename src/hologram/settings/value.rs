//! The kinds of value that a setting can have, to and from text.

use serde::Serialize;

pub(super) trait Value {
    /// The error says what the text must be.
    fn assign(&mut self, text: &str) -> Result<(), String>;
    fn text(&self) -> String;
    fn numbers(&self) -> &[f64] {
        &[]
    }
}

impl Value for f64 {
    fn assign(&mut self, text: &str) -> Result<(), String> {
        text.trim()
            .parse()
            .map(|number| *self = number)
            .map_err(|_| "a number, with a point for decimals".into())
    }
    fn text(&self) -> String {
        self.to_string()
    }
    fn numbers(&self) -> &[f64] {
        std::slice::from_ref(self)
    }
}

impl Value for Option<f64> {
    fn assign(&mut self, text: &str) -> Result<(), String> {
        let mut number = 0.0;
        let unset = ["auto", "none", "off"].contains(&text.trim().to_lowercase().as_str());
        *self = if unset { None } else { Some(number.assign(text).map(|()| number)?) };
        Ok(())
    }
    fn text(&self) -> String {
        self.map_or("none".into(), |number| number.text())
    }
    fn numbers(&self) -> &[f64] {
        self.as_slice()
    }
}

impl<const N: usize> Value for [f64; N] {
    fn assign(&mut self, text: &str) -> Result<(), String> {
        let numbers: Option<Vec<f64>> =
            text.split([',', 'x', 'X', '×']).map(|part| part.trim().parse().ok()).collect();
        *self = numbers
            .and_then(|numbers| numbers.try_into().ok())
            .ok_or(format!("{N} numbers, parted by x or commas"))?;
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
    fn assign(&mut self, text: &str) -> Result<(), String> {
        text.trim()
            .to_lowercase()
            .parse()
            .map(|truth| *self = truth)
            .map_err(|_| "true or false".into())
    }
    fn text(&self) -> String {
        self.to_string()
    }
}

impl Value for String {
    fn assign(&mut self, text: &str) -> Result<(), String> {
        *self = text.replace("\r\n", "\n");
        Ok(())
    }
    fn text(&self) -> String {
        self.clone()
    }
}

impl Value for Vec<Sample> {
    fn assign(&mut self, text: &str) -> Result<(), String> {
        let parse = |name| {
            let mut sample = Sample::Auto;
            sample.assign(name).map(|()| sample)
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
            fn assign(&mut self, text: &str) -> Result<(), String> {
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
        /// Behind the plate.
        Behind = "behind",
        /// Half behind and half in front.
        Through = "through",
        /// In front of the plate.
        Front = "front",
    }
    /// Where points are taken from.
    Sample {
        /// Creases and outlines, and shading on smooth surfaces.
        Auto = "auto",
        /// Every vertex.
        Vertices = "vertices",
        /// Creases, open rims and lines; or every edge of a model that has none of those.
        Edges = "edges",
        /// Evenly over the faces.
        Surface = "surface",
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
