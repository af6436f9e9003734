//! The parts of a glTF document that decide its shape. Materials, textures and animations are
//! never looked at, so no extension to them can make a file unreadable.

use std::collections::HashMap;

use glam::{DMat4, DQuat, DVec3};
use serde::Deserialize;

use crate::hologram::model::error::ModelError;

pub(super) fn malformed(cause: impl ToString) -> ModelError {
    ModelError::malformed("glTF")(cause)
}

/// The entry of `list` that the file names by its index.
pub(super) fn entry<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, ModelError> {
    list.get(index).ok_or_else(|| malformed(format_args!("{what} {index} does not exist")))
}

macro_rules! objects {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name {
            $($(#[$note])* pub $field: $type,)*
        }
    )*};
}

/// Accessors by the names of their attributes.
pub(super) type Attributes = HashMap<String, usize>;

objects! {
    Document {
        scene: usize,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
    }
    Scene {
        nodes: Vec<usize>,
    }
    Node {
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Instancing,
    }
    Visibility {
        visible: Option<bool>,
    }
    Instancing {
        attributes: Attributes,
    }
    Skin {
        joints: Vec<usize>,
        inverse_bind_matrices: Option<usize>,
    }
    Mesh {
        primitives: Vec<Primitive>,
    }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        mode: Option<u32>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
    }
    Draco {
        buffer_view: usize,
        /// Draco's own numbers for the attributes, and not accessors.
        attributes: Attributes,
    }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse {
        count: usize,
        indices: SparseArray,
        values: SparseArray,
    }
    SparseArray {
        buffer_view: usize,
        byte_offset: usize,
        component_type: u32,
    }
    View {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: Option<usize>,
        extensions: ViewExtensions,
    }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
    Buffer {
        uri: Option<String>,
    }
}

impl Node {
    pub fn transform(&self) -> DMat4 {
        match &self.matrix {
            Some(matrix) => DMat4::from_cols_array(matrix),
            None => compose(self.translation, self.rotation, self.scale),
        }
    }
}

pub(super) fn compose(
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DMat4 {
    let rotation = rotation.and_then(|it| glam::DVec4::from(it).try_normalize());
    DMat4::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.into(),
    )
}
