//! Keeps constructed colliders in step with their constructors, meshes and names.

use bevy::ecs::entity::{EntityIndexMap, EntityIndexSet};
use bevy::ecs::message::MessageCursor;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::cache::{AnyCollider, Cache, MeshSource};
use super::constructor::{ColliderConstructor, ColliderConstructorHierarchy, CollidersReady};
use crate::ecs::components::{Collider2d, Collider3d, Sensor};
use crate::world::CollisionLayers;

pub fn add_constructors(app: &mut App) {
    let is_in_use = |any: Query<
        (),
        Or<(With<ColliderConstructor>, With<ColliderConstructorHierarchy>, With<Recipe>)>,
    >| !any.is_empty();
    // It reads what any system may write, and sees each change in this frame or the next.
    let system =
        construct.run_if(is_in_use).before(TransformSystems::Propagate).ambiguous_with_all();
    app.register_type::<(ColliderConstructor, ColliderConstructorHierarchy)>()
        .add_systems(PostUpdate, system);
}

/// How an entity's collider is made. As a component, it marks a collider that was made here.
#[derive(Component, Clone, Copy, PartialEq)]
struct Recipe {
    constructor: ColliderConstructor,
    mesh: Option<MeshSource>,
    layers: Option<CollisionLayers>,
    is_sensor: bool,
    /// The entity whose constructor this is.
    author: Entity,
}

#[derive(SystemParam)]
struct Tree<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name>,
    meshes: Query<'w, 's, AnyOf<(&'static Mesh3d, &'static Mesh2d)>>,
    constructors: Query<'w, 's, &'static ColliderConstructor>,
    hierarchies: Query<'w, 's, &'static ColliderConstructorHierarchy>,
    own_colliders: Query<'w, 's, (), (Or<(With<Collider2d>, With<Collider3d>)>, Without<Recipe>)>,
}

impl Tree<'_, '_> {
    fn mesh(&self, entity: Entity) -> Option<MeshSource> {
        match self.meshes.get(entity).ok()? {
            (Some(solid), _) => Some(MeshSource { id: solid.id(), is_flat: false }),
            (None, flat) => Some(MeshSource { id: flat?.id(), is_flat: true }),
        }
    }

    fn recipe(&self, entity: Entity) -> Option<Recipe> {
        let mesh = self.mesh(entity);
        let by = |author: Entity| {
            let constructor = *self.constructors.get(author).ok()?;
            Some(Recipe { constructor, mesh, layers: None, is_sensor: false, author })
        };
        if let Some(own) = by(entity) {
            return (mesh.is_some() || !own.constructor.needs_mesh()).then_some(own);
        }
        if mesh.is_none() || self.own_colliders.contains(entity) {
            return None;
        }
        // Blender's objects become nodes, whose meshes are their children.
        let node = self
            .parents
            .get(entity)
            .ok()
            .map(ChildOf::parent)
            .filter(|&node| self.mesh(node).is_none());
        match node.and_then(by) {
            Some(recipe) => recipe.constructor.needs_mesh().then_some(recipe),
            None => self.recipe_by_name(entity, mesh),
        }
    }

    fn recipe_by_name(&self, entity: Entity, mesh: Option<MeshSource>) -> Option<Recipe> {
        let lineage = || std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        let author = lineage().find(|&it| self.hierarchies.contains(it))?;
        let hierarchy = self.hierarchies.get(author).ok()?;
        let names =
            || self.names.iter_many(lineage().take_while(|&it| it != author).chain([author]));
        let rules = || {
            names()
                .filter_map(|name| hierarchy.rules.iter().find(|rule| rule.name == name.as_str()))
        };
        let constructor = match rules().find(|rule| rule.is_skipped || rule.constructor.is_some()) {
            Some(rule) => rule.constructor.filter(|_| !rule.is_skipped)?,
            None => hierarchy.default_constructor?,
        };
        let layers = rules().find_map(|rule| rule.layers).or(hierarchy.default_layers);
        Some(Recipe {
            constructor,
            mesh,
            layers,
            is_sensor: rules().any(|rule| rule.is_sensor),
            author,
        })
    }
}

#[derive(SystemParam)]
struct Edits<'w, 's> {
    changed: Query<
        'w,
        's,
        Entity,
        Or<(
            Changed<ColliderConstructor>,
            Changed<ColliderConstructorHierarchy>,
            Changed<Mesh3d>,
            Changed<Mesh2d>,
            Changed<ChildOf>,
            Changed<Name>,
        )>,
    >,
    lost_constructors: RemovedComponents<'w, 's, ColliderConstructor>,
    lost_hierarchies: RemovedComponents<'w, 's, ColliderConstructorHierarchy>,
    lost_parents: RemovedComponents<'w, 's, ChildOf>,
    lost_solid_meshes: RemovedComponents<'w, 's, Mesh3d>,
    lost_flat_meshes: RemovedComponents<'w, 's, Mesh2d>,
    mesh_events: Option<Res<'w, Messages<AssetEvent<Mesh>>>>,
    mesh_cursor: Local<'s, MessageCursor<AssetEvent<Mesh>>>,
}

impl Edits<'_, '_> {
    /// The entities that were edited, and all under them.
    fn entities(&mut self, tree: &Tree) -> EntityIndexSet {
        let mut entities: EntityIndexSet = self.changed.iter().collect();
        entities.extend(self.lost_constructors.read().chain(self.lost_hierarchies.read()));
        entities.extend(self.lost_solid_meshes.read().chain(self.lost_flat_meshes.read()));
        entities.extend(self.lost_parents.read());
        let mut next = 0;
        while let Some(&entity) = entities.get_index(next) {
            entities.extend(tree.children.get(entity).into_iter().flatten().copied());
            next += 1;
        }
        entities
    }

    /// The meshes that were modified, and those that nothing uses any more.
    fn meshes(&mut self) -> [HashSet<AssetId<Mesh>>; 2] {
        let [mut modified, mut unused] = [HashSet::default(), HashSet::default()];
        if let Some(events) = &self.mesh_events {
            for event in self.mesh_cursor.read(events) {
                match *event {
                    AssetEvent::Modified { id } => modified.insert(id),
                    AssetEvent::Removed { id } | AssetEvent::Unused { id } => unused.insert(id),
                    _ => false,
                };
            }
        }
        [modified, unused]
    }
}

fn construct(
    tree: Tree,
    mut edits: Edits,
    built: Query<(Entity, &Recipe)>,
    meshes: Option<Res<Assets<Mesh>>>,
    mut cache: Local<Cache>,
    mut waiting: Local<EntityIndexMap<Recipe>>,
    mut commands: Commands,
) {
    let [modified, unused] = edits.meshes();
    if !(modified.is_empty() && unused.is_empty()) {
        cache.forget(|id| modified.contains(&id) || unused.contains(&id));
        for (entity, recipe) in &built {
            if recipe.constructor.needs_mesh()
                && recipe.mesh.is_some_and(|it| modified.contains(&it.id))
            {
                waiting.entry(entity).or_insert(*recipe);
            }
        }
    }
    for entity in edits.entities(&tree) {
        let old = built.get(entity).ok().map(|(_, recipe)| *recipe);
        match tree.recipe(entity) {
            Some(recipe) if Some(recipe) != old || waiting.contains_key(&entity) => {
                _ = waiting.insert(entity, recipe)
            }
            Some(_) => {}
            None => {
                waiting.swap_remove(&entity);
                if let Some(old) = old {
                    remove_collider(&mut commands.entity(entity), old);
                }
            }
        }
    }

    let mut served = EntityIndexSet::new();
    waiting.retain(|&entity, recipe| {
        let Ok(mut target) = commands.get_entity(entity) else { return false };
        let Some(collider) = cache.get(recipe.constructor, recipe.mesh, meshes.as_deref()) else {
            return true;
        };
        let old = built.get(entity).ok().map(|(_, recipe)| *recipe);
        if let Some(old) = old.filter(|old| old != recipe) {
            remove_collider(&mut target, old);
        }
        add_collider(&mut target, collider, *recipe);
        served.insert(recipe.author);
        false
    });
    for recipe in waiting.values() {
        served.swap_remove(&recipe.author);
    }
    for entity in served {
        commands.trigger(CollidersReady { entity });
    }
}

fn add_collider(target: &mut EntityCommands, collider: AnyCollider, recipe: Recipe) {
    match collider {
        AnyCollider::Flat(collider) => target.try_insert((collider, recipe)),
        AnyCollider::Solid(collider) => target.try_insert((collider, recipe)),
    };
    if let Some(layers) = recipe.layers {
        target.try_insert(layers);
    }
    if recipe.is_sensor {
        target.try_insert(Sensor);
    }
}

fn remove_collider(target: &mut EntityCommands, recipe: Recipe) {
    target.try_remove::<(Collider2d, Collider3d, Recipe)>();
    if recipe.layers.is_some() {
        target.try_remove::<CollisionLayers>();
    }
    if recipe.is_sensor {
        target.try_remove::<Sensor>();
    }
}
