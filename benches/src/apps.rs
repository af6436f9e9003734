//! One Bevy app for each plugin, all moving the same entities.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_overlap::geometry::Vector;
use bevy_overlap::prelude as ours;

use crate::frames::{Engine, Pairs};
use crate::scene::{Body, Kind, Scene};
use crate::table::seconds;

#[derive(Component)]
struct Index(usize);

#[derive(Component)]
struct Mover;

#[derive(Resource)]
struct Frame(usize);

/// Takes a frame's events, as whether each is a start, and its entities.
type Drain = fn(&mut World) -> Vec<(bool, [Entity; 2])>;

pub struct SceneApp {
    pub app: App,
    drain: Drain,
    open: BTreeSet<[Entity; 2]>,
}

impl SceneApp {
    /// `equip` makes, once for each body, what gives an entity its collider.
    fn new<E: Fn(&mut Commands, (Index, Transform)) -> Entity + Send + Sync + 'static>(
        scene: &Arc<Scene>,
        set_up: impl FnOnce(&mut App),
        equip: impl Fn(&Body) -> E,
        drain: Drain,
    ) -> Self {
        let (mut app, scene) = (App::new(), scene.clone());
        app.add_plugins((MinimalPlugins, TransformPlugin)).insert_resource(Frame(0));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(15_625)));
        set_up(&mut app);
        app.finish();
        app.cleanup();
        let (spawners, shared): (Vec<E>, _) =
            (scene.bodies.iter().map(equip).collect(), scene.clone());
        let spawn = move |commands: &mut Commands, index: usize, frame| {
            let entity = spawners[index](commands, (Index(index), shared.transform(index, frame)));
            commands.entity(entity).insert_if(Mover, || shared.bodies[index].moves);
        };
        (0..scene.bodies.len()).for_each(|index| spawn(&mut app.world_mut().commands(), index, 0));
        app.world_mut().flush();
        app.add_systems(
            First,
            move |frame: Res<Frame>,
                  mut movers: Query<(Entity, &Index, &mut Transform), With<Mover>>,
                  mut commands: Commands| {
                for (entity, &Index(index), mut transform) in &mut movers {
                    if scene.is_replaced(index, frame.0) {
                        commands.entity(entity).despawn();
                        spawn(&mut commands, index, frame.0);
                    } else {
                        *transform = scene.transform(index, frame.0);
                    }
                }
            },
        );
        Self { app, drain, open: BTreeSet::new() }
    }

    pub fn empty(scene: &Arc<Scene>) -> Self {
        Self::new(
            scene,
            |_| (),
            |_| |commands: &mut Commands, placed| commands.spawn(placed).id(),
            |_| Vec::new(),
        )
    }

    pub fn ours(scene: &Arc<Scene>) -> Self {
        if scene.dimensions == 2 {
            Self::ours_in::<Vec2>(scene)
        } else {
            Self::ours_in::<Vec3>(scene)
        }
    }

    fn ours_in<V: ours::Dimension>(scene: &Arc<Scene>) -> Self {
        let equip = |body: &Body| {
            // The peers never pair two still bodies.
            let layers =
                if body.moves { default() } else { ours::CollisionLayers::new(0b10, 0b01) };
            let parts = (body.kind.ours::<V>(), layers);
            move |commands: &mut Commands, placed| commands.spawn((placed, parts.clone())).id()
        };
        Self::new(
            scene,
            |app| _ = app.add_plugins(ours::OverlapPlugin::default()),
            equip,
            |world| {
                let mut events =
                    drain(world, |it: ours::CollisionEnd| (false, [it.entity, it.other]));
                events
                    .extend(drain(world, |it: ours::CollisionStart| (true, [it.entity, it.other])));
                events
            },
        )
    }

    pub fn avian(scene: &Arc<Scene>) -> Self {
        if scene.dimensions == 2 { avian2d_app(scene) } else { avian3d_app(scene) }
    }

    pub fn rapier(scene: &Arc<Scene>) -> Self {
        if scene.dimensions == 2 { rapier2d_app(scene) } else { rapier3d_app(scene) }
    }

    pub fn update(&mut self, frame: usize) {
        self.app.world_mut().resource_mut::<Frame>().0 = frame;
        self.app.update();
    }
}

fn drain<M: Message, R>(world: &mut World, map: impl Fn(M) -> R) -> Vec<R> {
    world.resource_mut::<Messages<M>>().drain().map(map).collect()
}

impl Engine for SceneApp {
    fn step(&mut self, frame: usize) -> f64 {
        let took = seconds(|| self.update(frame));
        for (starts, [a, b]) in (self.drain)(self.app.world_mut()) {
            let pair = [a.min(b), a.max(b)];
            _ = if starts { self.open.insert(pair) } else { self.open.remove(&pair) };
        }
        took
    }

    fn pairs(&self) -> Pairs {
        let index = |entity| Some(self.app.world().get::<Index>(entity)?.0);
        self.open
            .iter()
            .filter_map(|&[a, b]| Some([index(a)?.min(index(b)?), index(a)?.max(index(b)?)]))
            .collect()
    }
}

macro_rules! avian_app {
    ($name:ident, $shape:ident, $avian:ident, $ball:ident, $cuboid:expr) => {
        pub fn $shape(kind: &Kind) -> $avian::prelude::Collider {
            use $avian::prelude::Collider;
            match *kind {
                Kind::Ball(radius) => Collider::$ball(radius),
                Kind::Cuboid(half) => $cuboid(half * 2.0),
                Kind::Capsule(half, radius) => Collider::capsule(radius, 2.0 * half),
                Kind::Hull(ref points) => {
                    Collider::convex_hull(points.iter().map(|point| point.resize()).collect())
                        .unwrap()
                }
                _ => unreachable!("scenes have only those four kinds"),
            }
        }

        fn $name(scene: &Arc<Scene>) -> SceneApp {
            use $avian::prelude::*;
            let equip = |body: &Body| {
                let (collider, moves) = ($shape(&body.kind), body.moves);
                move |commands: &mut Commands, placed| match moves {
                    true => commands
                        .spawn((
                            placed,
                            collider.clone(),
                            RigidBody::Kinematic,
                            Sensor,
                            SleepingDisabled,
                            CollisionEventsEnabled,
                        ))
                        .id(),
                    false => commands.spawn((placed, collider.clone(), RigidBody::Static)).id(),
                }
            };
            SceneApp::new(
                scene,
                |app| {
                    _ = app.add_plugins(PhysicsPlugins::default()).insert_resource(SubstepCount(1))
                },
                equip,
                |world| {
                    let mut events =
                        drain(world, |it: CollisionEnd| (false, [it.collider1, it.collider2]));
                    events.extend(drain(world, |it: CollisionStart| {
                        (true, [it.collider1, it.collider2])
                    }));
                    events
                },
            )
        }
    };
}
avian_app!(avian2d_app, avian2d_shape, avian2d, circle, |size: Vec3| Collider::rectangle(
    size.x, size.y
));
avian_app!(avian3d_app, avian3d_shape, avian3d, sphere, |size: Vec3| Collider::cuboid(
    size.x, size.y, size.z
));

macro_rules! rapier_app {
    ($name:ident, $rapier:ident, $cuboid:expr) => {
        fn $name(scene: &Arc<Scene>) -> SceneApp {
            use $rapier::prelude::*;
            let equip = |body: &Body| {
                let collider = match body.kind {
                    Kind::Ball(radius) => Collider::ball(radius),
                    Kind::Cuboid(half) => $cuboid(half),
                    Kind::Capsule(half, radius) => Collider::capsule_y(half, radius),
                    Kind::Hull(ref points) => Collider::convex_hull(
                        &points.iter().map(|point| point.resize()).collect::<Vec<_>>(),
                    )
                    .unwrap(),
                    _ => unreachable!("scenes have only those four kinds"),
                };
                let (moves, sensing) = (
                    body.moves,
                    (Sensor, ActiveEvents::COLLISION_EVENTS, ActiveCollisionTypes::all()),
                );
                move |commands: &mut Commands, placed| match moves {
                    true => commands.spawn((placed, collider.clone(), sensing)).id(),
                    false => commands.spawn((placed, collider.clone())).id(),
                }
            };
            SceneApp::new(
                scene,
                |app| _ = app.add_plugins(RapierPhysicsPlugin::<NoUserData>::default()),
                equip,
                |world| {
                    drain(world, |event| match event {
                        CollisionEvent::Started(a, b, _) => (true, [a, b]),
                        CollisionEvent::Stopped(a, b, _) => (false, [a, b]),
                    })
                },
            )
        }
    };
}
rapier_app!(rapier2d_app, bevy_rapier2d, |half: Vec3| Collider::cuboid(half.x, half.y));
rapier_app!(rapier3d_app, bevy_rapier3d, |half: Vec3| Collider::cuboid(half.x, half.y, half.z));
