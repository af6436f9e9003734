//! Shows 3D bodies, and the 3D slices of 4D ones. A mesh is made from its collider's support points.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::entity::EntityHashMap;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_overlap::geometry::Placed;
use bevy_overlap::prelude::*;
use quickhull::ConvexTriangleMesh;

use crate::Desk;
use crate::common::theme;
use crate::mirror::Mirror;
use crate::scene::{Body, Scene, Space};
use crate::stage::body_color;

/// Each body has a separate entity to show it, since a slice has a size of its own.
#[derive(Component)]
pub struct Costume;

pub fn dress(
    (scene, desk, mirror): (Res<Scene>, Res<Desk>, Res<Mirror>),
    colliders: Query<Ref<Collider3d>>,
    mut costumes: Query<
        (&mut Transform, &mut Mesh3d, &MeshMaterial3d<StandardMaterial>),
        With<Costume>,
    >,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut worn: Local<EntityHashMap<Entity>>,
    mut commands: Commands,
    mut gizmos: Gizmos,
) {
    worn.extract_if(|&body, _| mirror.index_of(body).is_none())
        .for_each(|(_, costume)| commands.entity(costume).despawn());
    if scene.space == Space::Flat || mirror.0.is_empty() {
        return;
    }
    let floor = Isometry3d::new(Vec3::Y * -2.5, Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    gizmos.grid(floor, UVec2::splat(14), Vec2::ONE, theme::in_bevy(theme::LINE));

    for (index, (body, twin)) in scene.bodies.iter().zip(&mirror.0).enumerate() {
        let collider = colliders.get(twin.entity).ok();
        let transform = match &collider {
            Some(collider) if collider.pose(body.transform()) != body.transform().into() => {
                body.transform().with_rotation(Quat::IDENTITY)
            }
            Some(_) => body.transform(),
            None => Transform::from_translation(body.position.xyz())
                .with_scale(Vec3::splat(slice_size(body, scene.slice))),
        };
        let mut mesh = || match collider.as_deref().map(Collider::shape) {
            Some(Ok(shape)) => meshes.add(mesh_of(shape)),
            _ if body.shape == "hypercube" => meshes.add(Cuboid::from_length(2.0)),
            _ => meshes.add(Sphere::new(1.0)),
        };
        let color =
            theme::in_bevy(body_color(index, desk.pair, twin.is_overlapping)).with_alpha(0.8);
        let Some(Ok((mut own_transform, mut own_mesh, material))) =
            worn.get(&twin.entity).map(|&costume| costumes.get_mut(costume))
        else {
            let material =
                materials.add(StandardMaterial { perceptual_roughness: 0.6, ..color.into() });
            worn.insert(
                twin.entity,
                commands.spawn((Costume, transform, Mesh3d(mesh()), MeshMaterial3d(material))).id(),
            );
            continue;
        };
        own_transform.set_if_neq(transform);
        if collider.as_ref().is_some_and(Ref::is_changed) {
            own_mesh.0 = mesh();
        }
        if let Some(mut material) =
            materials.get_mut(material).filter(|material| material.base_color != color)
        {
            material.base_color = color;
        }
    }
}

/// The radius, or the half side, of what the space w = `slice` cuts from a 4D body.
fn slice_size(body: &Body, slice: f32) -> f32 {
    let (size, away) = (body.parameters[0], (body.position.w - slice).abs());
    match body.kind().space {
        Space::Hyper if away < size && body.shape == "hypercube" => size,
        Space::Hyper if away < size => (size * size - away * away).sqrt(),
        _ => 1e-6,
    }
}

fn mesh_of(shape: &Shape<Vec3>) -> Mesh {
    let (origin, mut positions, mut normals) = (Pose::default(), Vec::new(), Vec::new());
    if shape.at(&origin).half_space_normal().is_some() {
        return Plane3d::default().mesh().size(14.0, 14.0).build();
    }
    shape.at(&origin).for_each_piece(|piece| {
        for corners in triangles(piece) {
            positions.extend(corners);
            normals
                .extend([Triangle3d { vertices: corners }.normal().map_or(Vec3::Y, Vec3::from); 3]);
        }
    });
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
}

fn triangles(piece: Placed<Vec3>) -> Vec<[Vec3; 3]> {
    let directions = (0..48 * 24).map(|i| {
        let (around, up) = ((i % 48) as f32 / 48.0, ((i / 48) as f32 + 0.5) / 24.0 - 0.5);
        Quat::from_euler(
            EulerRot::YXZ,
            around * std::f32::consts::TAU + 0.01,
            up * std::f32::consts::PI,
            0.0,
        ) * Dir3::Z
    });
    let points: Vec<Vec3> = match piece
        .shape
        .vertices()
        .filter(|corners| piece.shape.radius() == 0.0 && corners.len() < 100)
    {
        Some(corners) => {
            corners.into_iter().map(|corner| piece.pose.transform_point(corner)).collect()
        }
        None => directions.filter_map(|direction| piece.support(direction)).collect(),
    };
    if let [a, b, c] = points[..] {
        return vec![[a, b, c]];
    }
    let points: Vec<Vec3A> = points.into_iter().map(Vec3A::from).collect();
    let Ok(hull) = ConvexTriangleMesh::try_from_points(&points, None) else { return Vec::new() };
    hull.indices()
        .iter()
        .map(|corners| corners.map(|i| hull.vertices()[i as usize].into()))
        .collect()
}
