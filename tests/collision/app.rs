//! An app with no window, and a log of its events.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_overlap::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heard {
    Start([Entity; 2]),
    End([Entity; 2]),
}

#[derive(Resource, Default)]
struct Log(Vec<Heard>);

pub fn pair(a: Entity, b: Entity) -> [Entity; 2] {
    [a.min(b), a.max(b)]
}

#[derive(Deref, DerefMut)]
pub struct TestApp(App);

impl TestApp {
    pub fn new() -> Self {
        Self::with(OverlapPlugin::default())
    }

    pub fn with(plugin: OverlapPlugin) -> Self {
        let listen = |mut ends: MessageReader<CollisionEnd>,
                      mut starts: MessageReader<CollisionStart>,
                      mut log: ResMut<Log>| {
            log.0.extend(ends.read().map(|end| Heard::End(pair(end.entity, end.other))));
            log.0.extend(starts.read().map(|start| Heard::Start(pair(start.entity, start.other))));
        };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, plugin))
            .init_resource::<Log>()
            .add_systems(Last, listen);
        Self(app)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.world_mut().get_mut(entity).unwrap()
    }

    /// Runs a frame and returns its events.
    pub fn frame(&mut self) -> Vec<Heard> {
        self.update();
        std::mem::take(&mut self.world_mut().resource_mut::<Log>().0)
    }

    pub fn ask<R: 'static, M>(&mut self, system: impl IntoSystem<(), R, M>) -> R {
        self.world_mut().run_system_once(system).unwrap()
    }
}

pub fn ball_at(x: f32, y: f32, z: f32) -> (Collider3d, Transform) {
    (Collider3d::hypersphere(0.5), Transform::from_xyz(x, y, z))
}
