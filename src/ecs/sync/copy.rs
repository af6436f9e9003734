//! Copies what changed in the ECS into a dimension's space.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;
use smallvec::SmallVec;

use super::changes::{Change, Changes, Launch};
use super::fixed_step::FixedStep;
use super::space::Space;
use crate::ecs::components::{
    Collider, ColliderDisabled, CollisionOwner, Dimension, OneWay, Sensor, Swept,
};
use crate::ecs::report::InvalidCollider;
use crate::geometry::{Pose, ShapeError};
use crate::motion::Character;
use crate::world::{Body, CollisionLayers, Moves};

/// Ticks are compared this many at a time, which vectorises, so still colliders cost almost nothing.
const BLOCK: usize = 64;

/// Some entity has had a [`CollisionOwner`], so colliders must look for theirs.
#[derive(Resource)]
pub struct OwnersInUse;

type Columns<V> = (
    Entity,
    Ref<'static, <V as Dimension>::Global>,
    Ref<'static, Collider<V>>,
    Option<Ref<'static, CollisionLayers>>,
    (Has<Swept>, Has<Sensor>, Has<OneWay>),
);

/// One collider's components.
struct Row<'a, V: Dimension> {
    entity: Entity,
    global: &'a V::Global,
    collider: &'a Collider<V>,
    layers: Option<&'a CollisionLayers>,
    /// Whether it is swept, a sensor, and one-way.
    markers: (bool, bool, bool),
}

#[derive(SystemParam)]
pub struct Sources<'w, 's, V: Dimension> {
    colliders: Query<'w, 's, Columns<V>, Without<ColliderDisabled>>,
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
    owners: Query<'w, 's, (), (With<CollisionOwner>, Allow<Disabled>)>,
    characters: Query<'w, 's, (), With<Character<V, Entity>>>,
    owners_in_use: Option<Res<'w, OwnersInUse>>,
    transforms: Query<'w, 's, (Ref<'static, Transform>, &'static GlobalTransform)>,
    swept_children: Query<
        'w,
        's,
        Entity,
        (With<Swept>, With<ChildOf>, With<Collider<V>>, Changed<GlobalTransform>),
    >,
}

impl<V: Dimension> Sources<'_, '_, V> {
    fn row(&self, entity: Entity) -> Option<Row<'_, V>> {
        let (entity, global, collider, layers, markers) = self.colliders.get(entity).ok()?;
        let global = global.into_inner();
        let collider = collider.into_inner();
        Some(Row { entity, global, collider, layers: layers.map(Ref::into_inner), markers })
    }

    /// The entity and then its ancestors.
    fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.parents.iter_ancestors(entity))
    }

    fn owner(&self, entity: Entity) -> Option<Entity> {
        self.owners_in_use.as_ref()?;
        self.lineage(entity).find(|&ancestor| self.owners.contains(ancestor))
    }

    /// A blade that is still in its hand swings about the lowest joint that has moved.
    fn pivot(&self, entity: Entity) -> Option<V> {
        let mut joints = self.lineage(entity).filter_map(|it| self.transforms.get(it).ok());
        let (_, global) = joints.find(|(local, _)| local.is_changed())?;
        Some(crate::geometry::Vector::resize(global.translation()))
    }
}

struct Copier<'a, 'w, 's, V: Dimension> {
    sources: &'a Sources<'w, 's, V>,
    space: &'a mut Space<V>,
    holds_poses: bool,
    invalid: Vec<InvalidCollider>,
}

pub fn sync<V: Dimension>(
    sources: Sources<V>,
    changes: Res<Changes>,
    fixed: Res<FixedStep>,
    ticks: SystemChangeTick,
    space: ResMut<Space<V>>,
    mut moves: Local<Moves>,
    mut messages: MessageWriter<InvalidCollider>,
) {
    let space = space.into_inner();
    let holds_poses = fixed.holds_poses();
    if !holds_poses {
        space.release(|entity| Some(V::pose(sources.row(entity)?.global)));
    }
    let mut copier = Copier { sources: &sources, space, holds_poses, invalid: Vec::new() };
    changes.iter().for_each(|change| copier.apply(change));
    copier.scan(&ticks, &mut moves);
    for entity in &sources.swept_children {
        if let Some(pivot) = sources.pivot(entity) {
            copier.space.world.set_pivot(entity, pivot);
        }
    }
    for report in copier.invalid {
        warn!("{report}");
        messages.write(report);
    }
}

impl<V: Dimension> Copier<'_, '_, '_, V> {
    fn apply(&mut self, &Change { entity, was_disabled, launch, .. }: &Change) {
        let row = self.sources.row(entity);
        if was_disabled || row.is_none() || self.space.occupant(entity.index()) != Some(entity) {
            self.space.vacate(entity.index());
        }
        let Some(slot) = row.and_then(|row| self.copy(row)) else { return };
        let start = match launch {
            // It may have been given a parent since.
            Some(Launch::From(transform))
                if V::DIM <= 3 && !self.sources.parents.contains(entity) =>
            {
                Pose::from(transform.compute_affine())
            }
            Some(_) => self.space.world.body(slot).pose,
            None => return,
        };
        self.space.world.launch_from(slot, start);
    }

    /// Copies the whole of a collider, and returns its slot unless it is inert.
    fn copy(&mut self, Row { entity, global, collider, layers, markers }: Row<V>) -> Option<u32> {
        let shape = match collider.shape() {
            Ok(shape) => shape.clone(),
            Err(error) => {
                self.space.vacate(entity.index());
                self.report(entity, Some(error));
                return None;
            }
        };
        if self.holds_poses {
            self.space.hold(entity);
        }
        let (is_swept, is_sensor, is_one_way) = markers;
        let owner = self.sources.owner(entity);
        let body = Body {
            shape,
            pose: V::pose(global),
            layers: layers.copied().unwrap_or_default(),
            owner,
            is_one_way,
            is_character: owner.is_some_and(|owner| self.sources.characters.contains(owner)),
            is_sensor,
            is_swept,
            is_upright: collider.is_upright(),
        };
        if !body.pose.is_valid() {
            self.report(entity, None);
        }
        Some(self.space.insert(entity, body))
    }

    fn report(&mut self, entity: Entity, shape_error: Option<&ShapeError>) {
        if self.space.should_report(entity) {
            self.invalid.push(InvalidCollider { entity, shape_error: shape_error.cloned() });
        }
    }

    /// Finds what was moved, reshaped or given other layers, by its change ticks.
    fn scan(&mut self, ticks: &SystemChangeTick, moves: &mut Moves) {
        let Ok(columns) = self.sources.colliders.contiguous_iter() else {
            return self.scan_one_by_one();
        };
        // As `Tick::is_newer_than`, less its clamping of ages, which would double the scan's time. A
        // tick that is wrongly taken for new costs only a needless copy.
        let age = |tick: Tick| ticks.this_run().get().wrapping_sub(tick.get());
        let since_last_run = age(ticks.last_run());
        let is_new = move |tick: &Tick| age(*tick) < since_last_run;

        let mut tables = SmallVec::<[_; 32]>::new();
        for ((entities, globals, colliders, layers, markers), table) in columns.zip(0..) {
            let moved = globals.changed_ticks_slice();
            let reshaped = colliders.changed_ticks_slice();
            let relayered = layers.as_ref().map_or(reshaped, |layers| layers.changed_ticks_slice());
            for start in (0..entities.len()).step_by(BLOCK) {
                let rows = start..entities.len().min(start + BLOCK);
                let any_new = |ticks: &[Tick]| {
                    ticks[rows.clone()].iter().fold(false, |any, tick| any | is_new(tick))
                };
                if any_new(reshaped) | any_new(relayered) {
                    for row in
                        rows.clone().filter(|&row| is_new(&reshaped[row]) | is_new(&relayered[row]))
                    {
                        self.copy(Row {
                            entity: entities[row],
                            global: &globals[row],
                            collider: &colliders[row],
                            layers: layers.as_ref().map(|layers| &layers[row]),
                            markers,
                        });
                    }
                }
                if any_new(moved) {
                    let block = moved[rows.clone()].iter().zip(&entities[rows]).zip(start as u32..);
                    let movers = block.filter(|((tick, _), _)| is_new(tick));
                    if self.holds_poses {
                        movers.clone().for_each(|((_, &entity), _)| self.space.hold(entity));
                    }
                    let slots = movers.filter_map(|((_, entity), row)| {
                        Some((self.space.slot(entity.index())?, row))
                    });
                    moves.extend(table, slots);
                }
            }
            tables.push(globals.into_inner());
        }
        for entity in self.space.world.apply_moves(moves, &tables, V::pose) {
            self.report(entity, None);
        }
    }

    /// An app that disables entities with a sparse-set component has no whole tables to scan.
    fn scan_one_by_one(&mut self) {
        for (entity, global, collider, layers, ..) in &self.sources.colliders {
            let is_changed = global.is_changed()
                || collider.is_changed()
                || layers.is_some_and(|it| it.is_changed());
            if is_changed && let Some(row) = self.sources.row(entity) {
                self.copy(row);
            }
        }
    }
}
