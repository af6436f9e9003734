//! Terrain, voxels, tile maps and meshes, beside Parry's.

use std::cell::RefCell;
use std::hint::black_box;

use bevy::prelude::*;
use bevy_overlap::prelude::*;
use fastrand::Rng;

use crate::Options;
use crate::memory::usage;
use crate::queries::compare;
use crate::scene::{random_direction, random_point};
use crate::table::{Table, race, ratio, time};

const CASES: usize = 4_000;
const RAY_LENGTH: f32 = 200.0;
const CAST_LENGTH: f32 = 10.0;

/// Rolling hills, with one sample to a unit.
fn height(x: f32, z: f32) -> f32 {
    6.0 * (x / 13.0).sin() * (z / 17.0).cos() + (x / 2.3 + z / 3.1).sin()
}

/// On a heightfield or voxels, Parry often passes the first hit. So only the reverse is a fault.
fn compare_casts<C>(cases: &[C], ours: impl Fn(&C) -> f32, theirs: impl Fn(&C) -> f32) -> [f64; 2] {
    let or_never = |distance: f32| if distance < 0.0 { f32::MAX } else { distance };
    let later = cases.iter().filter(|it| or_never(ours(it)) > or_never(theirs(it)) + 0.01).count();
    assert!(later * 100 <= cases.len(), "{later} of our hits come after Parry's");
    let sum = |cast: &dyn Fn(&C) -> f32| _ = black_box(cases.iter().map(cast).sum::<f32>());
    race(5, [&mut || sum(&ours), &mut || sum(&theirs)]).map(|seconds| seconds / cases.len() as f64)
}

fn size(bytes: f64) -> String {
    if bytes < 1e6 { format!("{:.1} kB", bytes / 1e3) } else { format!("{:.1} MB", bytes / 1e6) }
}

/// One level's rows, in the dimension of `$parry`.
macro_rules! rows {
    ($table:ident, $parry:ident, $name:expr, $ours:expr, $theirs:expr, $over:expr, $rng:ident) => {{
        use $parry::math::Pose as TheirPose;
        use $parry::query::{self, Ray, RayCast, ShapeCastOptions};
        let (ours, theirs) = ($ours(), $theirs());
        let origin = Pose::default();
        let level = ours.at(&origin);
        let mut row = |work: &str, [ours, theirs]: [f64; 2]| {
            $table.row([
                $name.clone(),
                work.into(),
                time(ours),
                time(theirs),
                ratio(theirs / ours),
            ]);
        };
        let mut probes =
            |above: [f32; 2]| -> Vec<_> { (0..CASES).map(|_| $over($rng, above)).collect() };
        let their_capsule = $parry::shape::Capsule::new_y(0.5, 0.4);
        let ends =
            [their_capsule.segment.a, their_capsule.segment.b].map(|end| end.to_array().into());
        let capsule = Shape::capsule(ends[0], ends[1], 0.4).unwrap();
        let there =
            |point: &[f32]| TheirPose::from_translation($parry::math::Vector::from_slice(point));

        let clear = probes([4.0, 8.0]);
        let ray = compare(
            &clear,
            |&(start, way)| level.cast_ray(start, way, RAY_LENGTH).map_or(-1.0, |hit| hit.distance),
            |&(start, way)| {
                let ray = Ray::new(start.to_array().into(), way.to_array().into());
                theirs
                    .cast_local_ray_and_get_normal(&ray, RAY_LENGTH, true)
                    .map_or(-1.0, |hit| hit.time_of_impact)
            },
        );
        row("Ray", ray);
        let options = ShapeCastOptions::with_max_time_of_impact(CAST_LENGTH);
        let cast = compare_casts(
            &clear,
            |&(start, way)| {
                capsule
                    .at(&start.into())
                    .cast_shape(way, CAST_LENGTH, level)
                    .map_or(-1.0, |hit| hit.distance)
            },
            |&(start, way)| {
                let velocity = way.to_array().into();
                let hit = query::cast_shapes(
                    &there(start.as_ref()),
                    velocity,
                    &their_capsule,
                    &TheirPose::IDENTITY,
                    default(),
                    &theirs,
                    options,
                );
                hit.unwrap().map_or(-1.0, |hit| hit.time_of_impact)
            },
        );
        row("Capsule cast", cast);
        let overlap = compare(
            &probes([0.0, 2.0]),
            |&(start, _)| f32::from(capsule.at(&start.into()).overlaps(level)),
            |&(start, _)| f32::from(Overlap::test(&theirs, &there(start.as_ref()), &their_capsule)),
        );
        row("Capsule overlap", overlap);
        let [our_bytes, their_bytes] = [usage($ours).held, usage($theirs).held];
        $table.row([
            $name.clone(),
            "Memory".into(),
            size(our_bytes),
            size(their_bytes),
            ratio(their_bytes / our_bytes),
        ]);
        (ours, theirs)
    }};
}

trait Overlap<P, C> {
    fn test(&self, pose: &P, capsule: &C) -> bool;
}

macro_rules! overlap {
    ($parry:ident, $shape:ident) => {
        impl Overlap<$parry::math::Pose, $parry::shape::Capsule> for $parry::shape::$shape {
            fn test(&self, pose: &$parry::math::Pose, capsule: &$parry::shape::Capsule) -> bool {
                let identity = $parry::math::Pose::IDENTITY;
                $parry::query::intersection_test(pose, capsule, &identity, self)
                    .unwrap()
                    .intersecting
            }
        }
    };
}
overlap!(parry2d, Voxels);
overlap!(parry3d, Voxels);
overlap!(parry3d, TriMesh);

/// Parry has no such test for a heightfield, so this is made of its parts.
impl Overlap<parry3d::math::Pose, parry3d::shape::Capsule> for parry3d::shape::HeightField {
    fn test(&self, pose: &parry3d::math::Pose, capsule: &parry3d::shape::Capsule) -> bool {
        let mut any = false;
        self.map_elements_in_local_aabb(&capsule.aabb(pose), &mut |_, triangle| {
            any = any
                || parry3d::query::intersection_test(pose, capsule, &default(), triangle)
                    .unwrap()
                    .intersecting;
        });
        any
    }
}

/// The seconds to toggle one of `cells`, for each engine.
fn edits<C: Copy>(cells: &[C], ours: impl FnMut(C, bool), theirs: impl FnMut(C, bool)) -> [f64; 2] {
    let toggle = |edit: &RefCell<dyn FnMut(C, bool) + '_>| {
        for filled in [false, true] {
            cells.iter().for_each(|&cell| edit.borrow_mut()(black_box(cell), filled));
        }
    };
    let (ours, theirs) = (RefCell::new(ours), RefCell::new(theirs));
    race(9, [&mut || toggle(&ours), &mut || toggle(&theirs)])
        .map(|it| it / (2 * cells.len()) as f64)
}

pub fn run(options: &Options) -> Vec<Table> {
    let rng = &mut Rng::with_seed(options.seed);
    let mut table = Table::new("Levels", &["Level", "Work", "Ours", "Parry", "Lead"]);
    // A point over the hills, and a way that does not lead up.
    let over_hills = |half: f32| {
        move |rng: &mut Rng, [low, high]: [f32; 2]| {
            let Vec3 { x, z, .. } = random_point(rng, 3) * (half - 2.0);
            let way = random_direction(rng, 3);
            let start = vec3(x, height(x, z) + low + rng.f32() * (high - low), z);
            (start, Dir3::new(way.with_y(-way.y.abs())).unwrap())
        }
    };

    for samples in [64, 4_096] {
        let across = (samples - 1) as f32;
        let at = |i: usize| i as f32 - across / 2.0;
        let heights: Vec<Vec<f32>> =
            (0..samples).map(|x| (0..samples).map(|z| height(at(x), at(z))).collect()).collect();
        let scale = vec3(across, 1.0, across);
        let ours = || Shape::<Vec3>::heightfield(heights.clone(), scale).unwrap();
        let theirs = || {
            let heights = parry3d::utils::Array2::new(samples, samples, heights.concat());
            parry3d::shape::HeightField::new(heights, scale.to_array().into())
        };
        let name = format!("Terrain, {samples}²");
        rows!(table, parry3d, name, ours, theirs, over_hills(across / 2.0), rng);
    }

    for samples in [32_u32, 708] {
        let at = |i: u32| i as f32 - (samples - 1) as f32 / 2.0;
        let vertex = |i: u32| {
            vec3(at(i / samples), height(at(i / samples), at(i % samples)), at(i % samples))
        };
        let vertices = || (0..samples * samples).map(vertex);
        let corners = (0..samples * (samples - 1)).filter(|i| i % samples < samples - 1);
        let triangles: Vec<_> = corners
            .flat_map(|i| [[i, i + 1, i + samples], [i + 1, i + samples + 1, i + samples]])
            .collect();
        let ours = || Shape::trimesh(vertices(), triangles.iter().copied()).unwrap();
        let theirs = || {
            parry3d::shape::TriMesh::new(
                vertices().map(|it| it.to_array().into()).collect(),
                triangles.clone(),
            )
            .unwrap()
        };
        let name = format!("Mesh, {} triangles", triangles.len());
        rows!(table, parry3d, name, ours, theirs, over_hills(at(samples - 1)), rng);
    }

    for side in [32, 256] {
        let half = side / 2;
        let column = |x: i32, z: i32| {
            (-half..height(x as f32 + 0.5, z as f32 + 0.5).round() as i32)
                .map(move |y| ivec3(x, y, z))
        };
        let cells: Vec<IVec3> =
            (-half..half).flat_map(|x| (-half..half).flat_map(move |z| column(x, z))).collect();
        let their_cells: Vec<_> = cells.iter().map(|cell| cell.to_array().into()).collect();
        let ours = || Shape::voxels(Vec3::ONE, cells.iter().copied()).unwrap();
        let theirs = || parry3d::shape::Voxels::new([1.0; 3].into(), &their_cells);
        let name = format!("Voxels, {side}³");
        let (mut ours, mut theirs) =
            rows!(table, parry3d, name, ours, theirs, over_hills(half as f32), rng);
        let chosen: Vec<_> = (0..CASES).map(|_| cells[rng.usize(..cells.len())]).collect();
        let [ours, theirs] = edits(
            &chosen,
            |cell, filled| _ = ours.set_voxel(cell, filled),
            |cell, filled| _ = theirs.set_voxel(cell.to_array().into(), filled),
        );
        table.row([name, "Edit".into(), time(ours), time(theirs), ratio(theirs / ours)]);
    }

    for side in [64, 2_000] {
        let half = side / 2;
        let column =
            |x: i32| (-half..height(x as f32 + 0.5, 0.0).round() as i32).map(move |y| ivec2(x, y));
        let cells: Vec<IVec2> = (-half..half).flat_map(column).collect();
        let their_cells: Vec<_> = cells.iter().map(|cell| cell.to_array().into()).collect();
        let ours = || Shape::voxels(Vec2::ONE, cells.iter().copied()).unwrap();
        let theirs = || parry2d::shape::Voxels::new([1.0; 2].into(), &their_cells);
        let over_tiles = |rng: &mut Rng, [low, high]: [f32; 2]| {
            let x = random_point(rng, 2).x * (half - 2) as f32;
            let way = random_direction(rng, 2);
            (
                vec2(x, height(x, 0.0) + low + rng.f32() * (high - low)),
                Dir2::from_xy(way.x, -way.y.abs()).unwrap(),
            )
        };
        let name = format!("Tiles, {side}²");
        let (mut ours, mut theirs) = rows!(table, parry2d, name, ours, theirs, over_tiles, rng);
        let chosen: Vec<_> = (0..CASES).map(|_| cells[rng.usize(..cells.len())]).collect();
        let [ours, theirs] = edits(
            &chosen,
            |cell, filled| _ = ours.set_voxel(cell, filled),
            |cell, filled| _ = theirs.set_voxel(cell.to_array().into(), filled),
        );
        table.row([name, "Edit".into(), time(ours), time(theirs), ratio(theirs / ours)]);
    }
    vec![table]
}
