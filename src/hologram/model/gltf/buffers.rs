//! A glTF's numbers: buffers, views that meshopt may have packed, and accessors of any type.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{Filter, Mode, decode_buffer_view};

use super::schema::{Document, Meshopt, entry, malformed};
use crate::hologram::model::builder::within;
use crate::hologram::model::error::ModelError;
use crate::hologram::{files, limits};

/// Each buffer is fetched, and each view unpacked, when it is first needed.
pub(super) struct Buffers<'a> {
    document: &'a Document,
    folder: &'a Path,
    /// A GLB's own binary chunk.
    blob: Option<&'a [u8]>,
    fetched: Vec<OnceCell<Result<Cow<'a, [u8]>, ModelError>>>,
    unpacked: Vec<OnceCell<Result<Vec<u8>, ModelError>>>,
}

/// One of glTF's types of number.
#[derive(Clone, Copy)]
pub(super) struct Component {
    size: usize,
    read: fn(&[u8]) -> f64,
    /// The value that stands for 1 in a normalised accessor.
    pub full: f64,
}

impl Component {
    pub fn of(code: u32) -> Result<Self, ModelError> {
        macro_rules! component {
            ($type:ty, $full:expr) => {
                Self {
                    size: size_of::<$type>(),
                    read: |bytes| {
                        bytes.first_chunk().map_or(0.0, |it| <$type>::from_le_bytes(*it).into())
                    },
                    full: $full.into(),
                }
            };
        }
        Ok(match code {
            5120 => component!(i8, i8::MAX),
            5121 => component!(u8, u8::MAX),
            5122 => component!(i16, i16::MAX),
            5123 => component!(u16, u16::MAX),
            5125 => component!(u32, u32::MAX),
            5126 => component!(f32, 1.0),
            _ => return Err(malformed(format_args!("{code} is no type of number"))),
        })
    }
}

fn too_short() -> ModelError {
    ModelError::Truncated("a buffer is shorter than its accessors need".into())
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, folder: &'a Path, blob: Option<&'a [u8]>) -> Self {
        let fetched = vec![OnceCell::new(); document.buffers.len()];
        let unpacked = vec![OnceCell::new(); document.buffer_views.len()];
        Self { document, folder, blob, fetched, unpacked }
    }

    /// The elements of an accessor that has `N` numbers in each.
    pub fn read<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>, ModelError> {
        let accessor = entry(&self.document.accessors, index, "accessor")?;
        let shapes = [("SCALAR", 1), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        if !shapes.contains(&(accessor.r#type.as_str(), N)) {
            return Err(malformed(format_args!("accessor {index} has the wrong type")));
        }
        within(accessor.count, 3 * limits::TRIANGLES, "elements in an accessor")?;
        let component = Component::of(accessor.component_type)?;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset, accessor.count, component)?,
            None => vec![[0.0; N]; accessor.count],
        };
        if let Some(sparse) = &accessor.sparse {
            let indices = &sparse.indices;
            let values = &sparse.values;
            let index_type = Component::of(indices.component_type)?;
            let places =
                self.elements(indices.buffer_view, indices.byte_offset, sparse.count, index_type)?;
            let values =
                self.elements(values.buffer_view, values.byte_offset, sparse.count, component)?;
            for ([place], value) in places.into_iter().zip(values) {
                *elements.get_mut(place as usize).ok_or(ModelError::BadIndex(accessor.count))? =
                    value;
            }
        }
        self.normalize(index, elements)
    }

    /// Scales the elements of an accessor to ±1, if it says that they are normalised.
    pub fn normalize<const N: usize>(
        &self,
        index: usize,
        mut elements: Vec<[f64; N]>,
    ) -> Result<Vec<[f64; N]>, ModelError> {
        let accessor = entry(&self.document.accessors, index, "accessor")?;
        if accessor.normalized {
            let full = Component::of(accessor.component_type)?.full;
            elements.as_flattened_mut().iter_mut().for_each(|it| *it = (*it / full).max(-1.0));
        }
        Ok(elements)
    }

    fn elements<const N: usize>(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        component: Component,
    ) -> Result<Vec<[f64; N]>, ModelError> {
        let bytes = self.view(view)?.get(offset..).ok_or_else(too_short)?;
        let size = N * component.size;
        let stride = self.document.buffer_views[view].byte_stride.unwrap_or(size).max(size);
        let element =
            |bytes: &[u8]| std::array::from_fn(|i| (component.read)(&bytes[i * component.size..]));
        let whole = bytes.chunks(stride).filter(|bytes| bytes.len() >= size);
        let elements: Vec<_> = whole.take(count).map(element).collect();
        if elements.len() == count { Ok(elements) } else { Err(too_short()) }
    }

    pub fn view(&self, index: usize) -> Result<&[u8], ModelError> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        match &view.extensions.meshopt {
            None => self.bytes(view.buffer, view.byte_offset, view.byte_length),
            Some(packed) => {
                let unpacked = self.unpacked[index].get_or_init(|| self.unpack(packed));
                unpacked.as_deref().map_err(Clone::clone)
            }
        }
    }

    fn unpack(&self, packed: &Meshopt) -> Result<Vec<u8>, ModelError> {
        let source = self.bytes(packed.buffer, packed.byte_offset, packed.byte_length)?;
        let decode = || {
            let mode = Mode::parse(&packed.mode)?;
            let filter = Filter::parse(packed.filter.as_deref().unwrap_or("NONE"))?;
            let workspace = &mut Workspace::default();
            decode_buffer_view(mode, filter, packed.count, packed.byte_stride, source, workspace)
        };
        decode().map_err(ModelError::malformed("meshopt data"))
    }

    fn bytes(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], ModelError> {
        let uri = &entry(&self.document.buffers, buffer, "buffer")?.uri;
        let fetched = self.fetched[buffer].get_or_init(|| match uri {
            Some(uri) => fetch(uri, self.folder).map(Cow::Owned),
            None => {
                self.blob.map(Cow::Borrowed).ok_or_else(|| malformed("its binary chunk is missing"))
            }
        });
        let bytes = fetched.as_deref().map_err(Clone::clone)?;
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(too_short)
    }
}

fn fetch(uri: &str, folder: &Path) -> Result<Vec<u8>, ModelError> {
    if let Ok(url) = data_url::DataUrl::process(uri) {
        return Ok(url.decode_to_vec().map_err(malformed)?.0);
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    files::read(&folder.join(&*name))
        .map_err(|cause| malformed(format_args!("its buffer {name:?} cannot be read: {cause}")))
}
