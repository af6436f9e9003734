//! Jolt's `CharacterVirtual`, through its C interface. Nothing is freed: the process soon ends.

use std::mem::zeroed;
use std::ptr::null;

use bevy::math::Vec3;
use oxijolt_sys::*;

use crate::characters::{GRAVITY, SECONDS, STEPS, Walk};

const UPRIGHT: JPH_Quat = JPH_Quat { x: 0.0, y: 0.0, z: 0.0, w: 1.0 };

/// Jolt's own defaults.
const STAIRS_AND_SNAP: JPH_ExtendedUpdateSettings = JPH_ExtendedUpdateSettings {
    stickToFloorStepDown: theirs(Vec3::new(0.0, -0.5, 0.0)),
    walkStairsStepUp: theirs(Vec3::new(0.0, 0.4, 0.0)),
    walkStairsMinStepForward: 0.02,
    walkStairsStepForwardTest: 0.15,
    walkStairsCosAngleForwardContact: 0.2588,
    walkStairsStepDownExtra: theirs(Vec3::ZERO),
};

const fn theirs(Vec3 { x, y, z }: Vec3) -> JPH_Vec3 {
    JPH_Vec3 { x, y, z }
}

pub struct Terrain {
    system: *mut JPH_PhysicsSystem,
    characters: Vec<*mut JPH_CharacterVirtual>,
}

impl Terrain {
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]], characters: usize) -> Self {
        let vertices: Vec<_> = vertices.iter().copied().map(theirs).collect();
        let indexed = |&[i1, i2, i3]: &[u32; 3]| JPH_IndexedTriangle {
            i1,
            i2,
            i3,
            materialIndex: 0,
            userData: 0,
        };
        let triangles: Vec<_> = triangles.iter().map(indexed).collect();
        let origin = theirs(Vec3::ZERO);
        // SAFETY: each pointer is to a live local or comes from Jolt, and the settings are plain C
        // structs for which zero is valid.
        unsafe {
            assert!(JPH_Init());
            let layers = JPH_BroadPhaseLayerInterfaceTable_Create(1, 1);
            JPH_BroadPhaseLayerInterfaceTable_MapObjectToBroadPhaseLayer(layers, 0, 0);
            let pairs = JPH_ObjectLayerPairFilterTable_Create(1);
            JPH_ObjectLayerPairFilterTable_EnableCollision(pairs, 0, 0);
            let system = JPH_PhysicsSystem_Create(&JPH_PhysicsSystemSettings {
                broadPhaseLayerInterface: layers,
                objectLayerPairFilter: pairs,
                objectVsBroadPhaseLayerFilter: JPH_ObjectVsBroadPhaseLayerFilterTable_Create(
                    layers, 1, pairs, 1,
                ),
                ..zeroed()
            });
            let mesh = JPH_MeshShapeSettings_Create2(
                vertices.as_ptr(),
                vertices.len() as u32,
                triangles.as_ptr(),
                triangles.len() as u32,
            );
            let mesh = JPH_MeshShapeSettings_CreateShape(mesh);
            let body = JPH_BodyCreationSettings_Create3(
                mesh.cast(),
                &origin,
                &UPRIGHT,
                JPH_MotionType_Static,
                0,
            );
            JPH_BodyInterface_CreateAndAddBody(
                JPH_PhysicsSystem_GetBodyInterfaceNoLock(system),
                body,
                JPH_Activation_DontActivate,
            );
            JPH_PhysicsSystem_OptimizeBroadPhase(system);

            let capsule = JPH_CapsuleShape_Create(0.5, 0.4);
            let character = |_| {
                let mut settings = zeroed();
                JPH_CharacterVirtualSettings_Init(&mut settings);
                settings.base.shape = capsule.cast();
                JPH_CharacterVirtual_Create(&settings, &origin, &UPRIGHT, 0, system)
            };
            Self { system, characters: (0..characters).map(character).collect() }
        }
    }

    pub fn walk(&self, walks: &[Walk]) -> Vec<Vec3> {
        let mut falls = vec![0.0; walks.len()];
        let all = || self.characters.iter().copied().zip(walks);
        // SAFETY: the characters and the system come from `new`, and are never freed.
        unsafe {
            all().for_each(|(character, [start, _])| {
                JPH_CharacterVirtual_SetPosition(character, &theirs(*start))
            });
            for _ in 0..STEPS {
                for ((character, [_, velocity]), fall) in all().zip(&mut falls) {
                    let is_supported = JPH_CharacterBase_IsSupported(character.cast());
                    *fall = if is_supported { 0.0 } else { *fall } - GRAVITY * SECONDS;
                    JPH_CharacterVirtual_SetLinearVelocity(
                        character,
                        &theirs(velocity.with_y(*fall)),
                    );
                    JPH_CharacterVirtual_ExtendedUpdate(
                        character,
                        SECONDS,
                        &STAIRS_AND_SNAP,
                        0,
                        self.system,
                        null(),
                        null(),
                    );
                }
            }
            let position = |(character, _)| {
                let mut position = zeroed();
                JPH_CharacterVirtual_GetPosition(character, &mut position);
                Vec3::new(position.x, position.y, position.z)
            };
            all().map(position).collect()
        }
    }
}
