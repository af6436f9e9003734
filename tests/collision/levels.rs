//! Voxels, terrain, solid meshes and pictures, against the same things built from plain parts.

use std::collections::HashSet;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_overlap::geometry::Vector;
use bevy_overlap::prelude::*;
use fastrand::Rng;

use crate::app::Heard::{End, Start};
use crate::app::{TestApp, pair};
use crate::oracle::{Kind, between, direction, in_cube, rotation, run_trials};

/// Turned, and often stretched or mirrored.
fn random_pose<V: Vector>(rng: &mut Rng) -> Pose<V> {
    let axes = if rng.bool() { rotation::<V>(rng) } else { V::array(V::axis) };
    let is_stretched = rng.bool();
    let axes =
        V::array(|i| axes[i] * if is_stretched { [-1.0, 0.5, 2.0][rng.usize(..3)] } else { 1.0 });
    Pose::new(axes, in_cube(rng, 5.0))
}

/// Every query gives the same distances on the two, and on a saved copy of the first.
fn assert_alike<V: Vector>(shape: &Shape<V>, plain: &Shape<V>, rng: &mut Rng) {
    let loaded: Shape<V> = serde_json::from_str(&serde_json::to_string(shape).unwrap()).unwrap();
    assert_eq!([shape.piece_count(), loaded.piece_count()], [plain.piece_count(); 2]);
    let pose = random_pose::<V>(rng);
    let bounds = plain.at(&default()).bounds();
    for _ in 0..30 {
        let local = bounds.center()
            + in_cube::<V>(rng, 0.6).zip_with(bounds.size() + V::splat(2.0), |a, b| a * b);
        let start = pose.transform_point(local);
        let way = if rng.u32(..4) == 0 {
            Unit::new(-pose.axes()[rng.usize(..V::DIM)]).unwrap()
        } else {
            direction(rng)
        };
        let probe = Kind::<V>::random(rng, 1.0, false).shape();
        let at = Pose::new(rotation::<V>(rng), start);
        let swing = Trajectory::between(at, Pose::from(start + *way * 3.0));
        let limit = [3.0, 1e3, f32::MAX][rng.usize(..3)];
        let answers = |shape: &Shape<V>| {
            let placed = shape.at(&pose);
            [
                placed.cast_ray(start, way, limit).map_or(-1.0, |hit| hit.distance),
                placed.ray_hits(start, way, limit).iter().map(|hit| hit.distance).sum(),
                probe.at(&at).cast_shape(way, limit, placed).map_or(-1.0, |hit| hit.distance),
                probe.cast_along(&swing, placed).map_or(-1.0, |hit| hit.fraction),
                placed.distance(probe.at(&at)),
                f32::from(placed.overlaps(probe.at(&at))),
                f32::from(placed.contact(probe.at(&at)).is_some()),
                (placed.project_point(start) - start).length(),
            ]
        };
        let truth = answers(plain);
        for ours in [answers(shape), answers(&loaded)] {
            assert!(
                ours.iter().zip(truth).all(|(a, b)| (a - b).abs() < 2e-3),
                "{ours:?}\n{truth:?}"
            );
        }
    }
}

fn check_voxels<V: Vector>()
where
    V::Cell: std::hash::Hash,
{
    run_trials(25, |rng| {
        let size = V::from_fn(|_| between(rng, 0.5, 2.0));
        let half = [3, 12, 70][rng.usize(..3)];
        let random_cell = |rng: &mut Rng| V::cell(|_| rng.i32(-half..half));
        let first: Vec<V::Cell> = (0..150).map(|_| random_cell(rng)).collect();
        let mut cells: HashSet<V::Cell> = first.iter().copied().collect();
        let mut shape = Shape::voxels(size, first.iter().copied()).unwrap();
        let before = shape.clone();
        for _ in 0..100 {
            let cell = if rng.bool() {
                first[rng.usize(..first.len())]
            } else {
                V::cell(|_| rng.i32(-2 * half..half))
            };
            let filled = rng.bool();
            let changes = if filled { cells.insert(cell) } else { cells.remove(&cell) };
            assert_eq!((shape.set_voxel(cell, filled), shape.voxel(cell)), (changes, filled));
        }
        assert!(first.iter().all(|&cell| before.voxel(cell)), "a clone keeps its cells");

        let center = |cell: V::Cell| V::from_fn(|i| (cell[i] as f32 + 0.5) * size[i]);
        let mut cells = Vec::from_iter(cells);
        cells.sort_by_key(|cell| [0, 1, V::DIM - 1].map(|i| cell[i]));
        let plain = Shape::compound(
            cells.iter().map(|&cell| (center(cell), Shape::cuboid(size * 0.5).unwrap())),
        )
        .unwrap();
        let radius = [0.0, 0.0, 0.2][rng.usize(..3)];
        let [shape, plain] = [shape, plain].map(|it| it.rounded(radius).unwrap());
        assert_alike(&shape, &plain, rng);

        let pose = random_pose::<V>(rng);
        let origin = pose.transform_point(V::splat(300.0));
        let way =
            Unit::new(pose.transform_point(center(cells[0]) + in_cube::<V>(rng, 0.2)) - origin)
                .unwrap();
        let [hit, truth] =
            [&shape, &plain].map(|it| it.at(&pose).cast_ray(origin, way, 1e4).unwrap());
        assert_eq!(shape.at(&pose).cell(hit.part, hit.point), Some(cells[truth.part as usize]));
        Ok(())
    });
}

#[test]
fn voxels_are_their_boxes() {
    check_voxels::<Vec2>();
    check_voxels::<Vec3>();
}

#[test]
fn voxels_may_be_empty_or_far_apart() {
    let mut shape = Shape::voxels(Vec3::ONE, []).unwrap();
    assert!(shape.at(&default()).cast_ray(Vec3::ZERO, Dir3::X, 9.0).is_none());
    for cell in [IVec3::MIN, IVec3::MAX, ivec3(70_000, 0, -3)] {
        assert!(shape.set_voxel(cell, true) && shape.voxel(cell));
    }
    assert!(shape.set_voxel(IVec3::MIN, false) && shape.set_voxel(IVec3::MAX, false));
    let hit = shape.at(&default()).cast_ray(vec3(70_000.5, 5.0, -2.5), Dir3::NEG_Y, 9.0).unwrap();
    assert_eq!(
        (hit.distance, shape.at(&default()).cell(hit.part, hit.point)),
        (4.0, Some(ivec3(70_000, 0, -3)))
    );
    assert!(Shape::voxels(vec2(1.0, 0.0), []).unwrap_err().to_string().contains("cell size is 0"));
    assert_eq!(Shape::voxels(Vec4::ONE, []).unwrap_err(), ShapeError::TooManyDimensions);
    assert!(!Collider2d::circle(1.0).set_voxel(IVec2::ZERO, true));
}

#[test]
fn voxels_are_drawn_by_their_outer_edges() {
    let length = |lines: Vec<[Vec3; 2]>| lines.iter().map(|[a, b]| a.distance(*b)).sum::<f32>();
    let bar = Shape::voxels(Vec3::ONE, (0..5).map(|x| IVec3::X * x)).unwrap();
    assert_eq!(length(bar.at(&default()).wireframe()), 4.0 * (5.0 + 1.0 + 1.0));
    let ell = Shape::voxels(Vec2::ONE, [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1)]).unwrap();
    assert_eq!(ell.at(&default()).wireframe().len(), 8);
}

#[test]
fn digging_starts_and_ends_pairs() {
    let mut app = TestApp::new();
    let map =
        app.spawn(Collider2d::voxels(Vec2::splat(16.0), (0..99).map(|x| ivec2(x, -1))).unwrap());
    let [resting, far] = [vec3(40.0, 2.0, 0.0), vec3(-8_000.0, 8.0, 0.0)]
        .map(|at| app.spawn((Collider2d::circle(3.0), Transform::from_translation(at))));
    assert_eq!((0..20).flat_map(|_| app.frame()).collect::<Vec<_>>(), [Start(pair(map, resting))]);
    let mut edit = |cell, filled| {
        app.entity(map).get_mut::<Collider2d>().unwrap().set_voxel(cell, filled);
        app.frame()
    };
    assert_eq!(edit(ivec2(50, -1), false), []);
    assert_eq!(edit(ivec2(2, -1), false), [End(pair(map, resting))]);
    assert_eq!(edit(ivec2(-500, 0), true), [Start(pair(map, far))]);
    let hit = app.ask(|spatial: SpatialQuery2d| {
        spatial.cast_ray(vec2(90.0, 50.0), Dir2::NEG_Y, 99.0, &default())
    });
    assert_eq!(hit.unwrap().cell, Some(ivec2(5, -1)));
}

fn random_heights(rng: &mut Rng) -> Vec<Vec<f32>> {
    let [rows, length] = [0; 2].map(|_| [2, 5, 9, 10, 80][rng.usize(..5)]);
    let height = |x: usize, z: usize, noise: f32| {
        (x as f32 / 7.0).sin() * 3.0 + (z as f32 / 5.0).cos() + noise
    };
    (0..rows).map(|x| (0..length).map(|z| height(x, z, rng.f32())).collect()).collect()
}

#[test]
fn a_heightfield_is_its_triangles() {
    run_trials(25, |rng| {
        let heights = random_heights(rng);
        let [rows, length] = [heights.len() as u32, heights[0].len() as u32];
        let scale = vec3(between(rng, 5.0, 60.0), between(rng, -1.0, 2.0), between(rng, 5.0, 60.0));
        let cells = (0..rows - 1).flat_map(|x| (0..length - 1).map(move |z| uvec2(x, z)));
        let (holes, kept): (Vec<_>, Vec<_>) =
            cells.partition(|cell| *cell != UVec2::ZERO && rng.u32(..9) == 0);
        let vertex = |i: u32| {
            let [x, z] = [i / length, i % length];
            vec3(
                x as f32 / (rows - 1) as f32 - 0.5,
                heights[x as usize][z as usize],
                z as f32 / (length - 1) as f32 - 0.5,
            ) * scale
        };
        let halves = |cell: &UVec2| {
            let i = cell.x * length + cell.y;
            [[i, i + 1, i + length], [i + length + 1, i + 1, i + length]]
        };
        let plain =
            Shape::trimesh((0..rows * length).map(vertex), kept.iter().flat_map(halves)).unwrap();
        let shape = Shape::heightfield_with_holes(heights.clone(), scale, holes).unwrap();
        assert_alike(&shape, &plain, rng);

        let cell = kept[rng.usize(..kept.len())];
        let above = halves(&cell)[1].map(vertex).iter().sum::<Vec3>() / 3.0 + Vec3::Y;
        let hit = shape.at(&default()).cast_ray(above, Dir3::NEG_Y, 2.0).unwrap();
        assert_eq!(hit.part, 2 * (cell.x * (length - 1) + cell.y) + 1);
        Ok(())
    });
    let refusal = |heights| Collider3d::heightfield(heights, Vec3::ONE).unwrap_err().to_string();
    assert!(refusal(vec![vec![0.0; 3], vec![0.0; 2]]).contains("row 1 has 2 heights"));
    assert!(refusal(vec![vec![f32::NAN; 2]; 2]).contains("NaN"));
    assert!(refusal(vec![]).contains("0 rows"));
    assert!(Shape::heightfield_with_holes(vec![vec![0.0; 2]; 2], Vec3::ONE, [UVec2::X]).is_err());
}

#[test]
fn rays_agree_with_parry_on_terrain_and_voxels() {
    use parry3d::query::{Ray, RayCast};
    let theirs = |vector: Vec3| parry3d::math::Vector::from(vector.to_array());
    run_trials(10, |rng| {
        let heights = random_heights(rng);
        let scale = vec3(20.0, 1.5, 30.0);
        let samples =
            parry3d::utils::Array2::new(heights[0].len(), heights.len(), heights.concat());
        let cells: Vec<[i32; 3]> = (0..2_000).map(|_| [0; 3].map(|_| rng.i32(-9..9))).collect();
        let their_cells: Vec<_> = cells.iter().map(|&cell| cell.into()).collect();
        let rivals: [(_, &dyn RayCast); 2] = [
            (
                Shape::<Vec3>::heightfield(heights, scale),
                &parry3d::shape::HeightField::new(samples, theirs(scale)),
            ),
            (
                Shape::voxels(Vec3::ONE, cells.into_iter().map(IVec3::from)),
                &parry3d::shape::Voxels::new(theirs(Vec3::ONE), &their_cells),
            ),
        ];
        for (shape, rival) in rivals {
            let shape = shape.unwrap();
            for _ in 0..100 {
                let origin = in_cube::<Vec3>(rng, 9.0).with_y(12.0);
                let way = Dir3::new(in_cube::<Vec3>(rng, 8.0) - origin).unwrap();
                let ours = shape
                    .at(&default())
                    .cast_ray(origin, way, 99.0)
                    .map_or(-1.0, |hit| hit.distance);
                let truth = rival
                    .cast_local_ray(&Ray::new(theirs(origin), theirs(*way)), 99.0, true)
                    .unwrap_or(-1.0);
                assert!((ours - truth).abs() < 1e-3, "{ours} {truth}");
            }
        }
        Ok(())
    });
}

fn triangles_of(mesh: impl Into<Mesh>) -> Vec<[Vec3; 3]> {
    mesh.into().triangles().unwrap().map(|triangle| triangle.vertices).collect()
}

fn solid(triangles: &[[Vec3; 3]]) -> Shape<Vec3> {
    let indices = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
    Shape::solid_mesh(triangles.iter().flatten().copied(), indices).unwrap()
}

#[test]
fn a_solid_mesh_holds_what_its_formula_does_despite_a_bad_file() {
    let flipped = |[a, b, c]: [Vec3; 3]| [a, c, b];
    let rng = &mut Rng::with_seed(2);
    let torus = triangles_of(Torus::new(1.0, 2.0));
    let cube = |size: f32, x: f32| {
        triangles_of(Mesh::from(Cuboid::from_length(size)).translated_by(Vec3::X * x))
    };
    let to_torus: fn(Vec3) -> f32 = |it| vec2(it.xz().length() - 1.5, it.y).length() - 0.5;
    let cases: [(&str, Vec<_>, fn(Vec3) -> f32); 7] = [
        ("clean", torus.clone(), to_torus),
        ("inside out", torus.iter().copied().map(flipped).collect(), to_torus),
        (
            "flipped faces",
            torus.iter().map(|&it| if rng.u32(..4) == 0 { flipped(it) } else { it }).collect(),
            to_torus,
        ),
        ("holes", torus.iter().copied().filter(|_| rng.u32(..100) > 0).collect(), to_torus),
        ("two-sided", torus.iter().flat_map(|&it| [it, flipped(it)]).collect(), to_torus),
        ("overlapping shells", [cube(2.0, -0.5), cube(2.0, 0.5)].concat(), |it| {
            (it.abs() - vec3(1.5, 1.0, 1.0)).max_element()
        }),
        (
            "a cavity",
            cube(3.0, 0.0).into_iter().chain(cube(2.0, 0.0).into_iter().map(flipped)).collect(),
            |it| (it.abs().max_element() - 1.25).abs() - 0.25,
        ),
    ];
    for (name, triangles, signed_distance) in cases {
        let shape: Shape<Vec3> =
            serde_json::from_str(&serde_json::to_string(&solid(&triangles)).unwrap()).unwrap();
        let pose = random_pose::<Vec3>(rng);
        let points = (0..3_000)
            .map(|i| in_cube::<Vec3>(rng, 2.1) * if i % 5 == 0 { Vec3::X } else { Vec3::ONE });
        for point in points.filter(|&point| signed_distance(point).abs() > 0.1) {
            assert_eq!(
                shape.at(&pose).contains_point(pose.transform_point(point)),
                signed_distance(point) < 0.0,
                "{name} {point}"
            );
        }
    }
}

#[test]
fn a_solid_mesh_answers_for_what_is_wholly_inside_it() {
    let room = solid(&triangles_of(Cuboid::from_length(10.0)));
    let origin = Pose::default();
    let inside = Pose::from(vec3(3.0, 0.5, 0.0));
    let ball = Shape::hypersphere(0.5).unwrap();
    let huge_level =
        Shape::compound([(Vec3::ZERO, ball.clone()), (Vec3::X * 99.0, ball.clone())]).unwrap();
    for room in [
        room.clone(),
        Shape::compound([(Vec3::ZERO, room.clone()), (Vec3::Y * 50.0, room)]).unwrap(),
    ] {
        let room = room.at(&origin);
        for shape in [&ball, &huge_level, &solid(&triangles_of(Cuboid::from_length(1.0)))] {
            let placed = shape.at(&inside);
            assert!(room.overlaps(placed) && placed.overlaps(room) && room.distance(placed) == 0.0);
            assert_eq!(placed.cast_shape(Dir3::Y, 0.1, room).unwrap().distance, 0.0);
            assert!(!room.overlaps(shape.at(&inside.shifted(Vec3::X * 4.0))));
        }
        let contact = room.contact(ball.at(&inside)).unwrap();
        assert!(
            contact.normal.abs_diff_eq(Vec3::X, 1e-5) && (contact.depth - 2.5).abs() < 1e-4,
            "{contact:?}"
        );
        assert_eq!(room.cast_ray(Vec3::ONE, Dir3::X, 1.0).unwrap().distance, 0.0);
        assert_eq!(room.ray_hits(vec3(-9.0, 1.0, 2.0), Dir3::X, 99.0).len(), 1);
    }
}

#[test]
fn a_sprite_collides_where_it_is_opaque() {
    // The second frame has a ring, a lone pixel and a hairline.
    let is_opaque = |x: u32, y: u32| {
        (8.0..20.0).contains(&uvec2(x, y).as_vec2().distance(vec2(90.0, 24.0)))
            || [x, y] == [70, 60]
            || x == 120
    };
    let bytes =
        (0..128 * 64).flat_map(|i| [9, 9, 9, if is_opaque(i % 128, i / 128) { 200 } else { 50 }]);
    let size = Extent3d { width: 128, height: 64, depth_or_array_layers: 1 };
    let mut image = Image::new(
        size,
        TextureDimension::D2,
        bytes.collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::all(),
    );
    let frame = URect::new(64, 0, 128, 64);
    let [exact, smooth] = [0.0, 1.0].map(|tolerance| {
        Collider2d::from_image_frame(&image, frame, tolerance).unwrap().shape().unwrap().clone()
    });
    assert!(smooth.piece_count() * 3 < exact.piece_count());
    for (x, y) in (64..128).flat_map(|x| (0..64).map(move |y| (x, y))) {
        let point = vec2(x as f32 - 95.5, 31.5 - y as f32);
        assert_eq!(exact.at(&default()).contains_point(point), is_opaque(x, y), "{x} {y}");
        let [to_exact, to_smooth] =
            [&exact, &smooth].map(|it| it.at(&default()).project_point(point).distance(point));
        assert!((to_exact - to_smooth).abs() <= 1.0, "{x} {y}");
    }
    assert_eq!(
        Collider2d::from_image_frame(&image, URect::new(0, 0, 9, 9), 1.0).unwrap_err(),
        ShapeError::NoArea
    );
    assert!(
        Collider2d::from_image_frame(&image, URect::new(0, 0, 129, 9), 1.0)
            .unwrap_err()
            .to_string()
            .contains("no frame")
    );
    image.data = None;
    assert!(matches!(Collider2d::from_image(&image, 1.0), Err(ShapeError::BadImage(_))));
}
