//! Keeps an entity, with its collider, for each body of the scene.

use bevy::prelude::*;
use bevy_overlap::prelude::*;

use crate::kinds::AnyCollider;
use crate::scene::{Body, Scene};
use crate::stress::Stress;

#[derive(Resource, Default)]
pub struct Mirror(pub Vec<Twin>);

pub struct Twin {
    pub entity: Entity,
    pub label: String,
    /// The body as it was when its collider was built.
    built: Body,
    /// Why it has no collider, if it has none.
    pub error: Option<ShapeError>,
    pub is_overlapping: bool,
}

impl Mirror {
    pub fn index_of(&self, entity: Entity) -> Option<usize> {
        self.0.iter().position(|twin| twin.entity == entity)
    }
}

pub fn label(index: usize, body: &Body) -> String {
    format!("{} {}", body.shape, index + 1)
}

pub fn copy_scene(
    (scene, stress): (Res<Scene>, Res<Stress>),
    mut mirror: ResMut<Mirror>,
    (flat, solid, hyper): (Collisions2d, Collisions3d, Collisions4d),
    mut placed: Query<(&mut Transform, &mut CollisionLayers, &mut HyperPosition<Vec4>)>,
    mut commands: Commands,
) {
    let bodies = if stress.is_on { &[] } else { &scene.bodies[..] };
    let kept = mirror
        .0
        .iter()
        .zip(bodies)
        .take_while(|(twin, body)| twin.built.shape == body.shape)
        .count();
    mirror.0.drain(kept..).for_each(|twin| commands.entity(twin.entity).despawn());

    for (index, body) in bodies.iter().enumerate() {
        let (layers, position) = (
            CollisionLayers::new(body.member_of, body.collides_with),
            HyperPosition(body.position),
        );
        if index >= kept {
            let entity =
                commands.spawn((body.transform(), layers, position, Visibility::default())).id();
            mirror.0.push(Twin {
                entity,
                label: label(index, body),
                built: default(),
                error: None,
                is_overlapping: false,
            });
        }
        let twin = &mut mirror.0[index];
        // Writing only what changed lets the plugin skip the bodies that stand still.
        if let Ok((mut transform, mut own_layers, mut own_position)) = placed.get_mut(twin.entity) {
            transform.set_if_neq(body.transform());
            own_layers.set_if_neq(layers);
            own_position.set_if_neq(position);
        }
        if index >= kept
            || (&twin.built.parameters, &twin.built.points) != (&body.parameters, &body.points)
        {
            let (mut entity, built) = (commands.entity(twin.entity), body.kind().build(body));
            (twin.built, twin.error) = (body.clone(), built.as_ref().err().cloned());
            match built {
                Ok(AnyCollider::Flat(collider)) => entity.insert(collider),
                Ok(AnyCollider::Solid(collider)) => entity.insert(collider),
                Ok(AnyCollider::Hyper(collider)) => entity.insert(collider),
                Err(_) => entity.remove::<(Collider2d, Collider3d)>(),
            };
        }
        let others = flat.colliding_with(twin.entity).chain(solid.colliding_with(twin.entity));
        twin.is_overlapping = others.chain(hyper.colliding_with(twin.entity)).next().is_some();
    }
}
