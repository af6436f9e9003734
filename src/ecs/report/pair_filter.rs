//! Lets the app's own components decide which pairs count.

use bevy::ecs::system::ReadOnlySystem;
use bevy::prelude::*;

/// Adds [`add_pair_filter`](Self::add_pair_filter) to `App`.
pub trait AddPairFilter {
    /// Keeps only the pairs for which a read-only system returns true.
    ///
    /// It is asked about every pair that overlaps, at every step, so a pair starts or ends as soon
    /// as its answer changes. Layers are cheaper where they will do. The two come in either order,
    /// and a `SpatialQuery` in the filter sees nothing.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_overlap::prelude::*;
    /// #[derive(Component, PartialEq)]
    /// struct Team(u8);
    ///
    /// App::new().add_pair_filter(|In(pair): In<[Entity; 2]>, teams: Query<&Team>| {
    ///     !teams.get_many(pair).is_ok_and(|[a, b]| a == b)
    /// });
    /// ```
    fn add_pair_filter<M>(
        &mut self,
        filter: impl IntoSystem<In<[Entity; 2]>, bool, M, System: ReadOnlySystem>,
    ) -> &mut Self;
}

impl AddPairFilter for App {
    fn add_pair_filter<M>(
        &mut self,
        filter: impl IntoSystem<In<[Entity; 2]>, bool, M, System: ReadOnlySystem>,
    ) -> &mut Self {
        let mut system = IntoSystem::into_system(filter);
        system.initialize(self.world_mut());
        self.world_mut().get_resource_or_init::<PairFilters>().0.push(Box::new(system));
        self
    }
}

#[derive(Resource, Default)]
pub struct PairFilters(Vec<Box<dyn ReadOnlySystem<In = In<[Entity; 2]>, Out = bool>>>);

impl PairFilters {
    /// A filter that cannot run, for want of a resource, refuses nothing.
    pub fn keep(&mut self, world: &World, a: Entity, b: Entity) -> bool {
        self.0.iter_mut().all(|filter| {
            filter.run_readonly([a, b], world).unwrap_or_else(|error| {
                warn_once!("a pair filter could not run: {error}");
                true
            })
        })
    }
}
