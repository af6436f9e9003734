//! Pairs that were once answered wrongly. Random trials find each about once in a million.

use bevy::prelude::*;
use bevy_overlap::geometry::{Pose, Unit, Vector};

use crate::oracle::{Body, Kind, Rivals, Trial};

fn body<V: Vector>(kind: Kind<V>, axes: V::Array<V>, position: V, size: f32) -> Body<V> {
    Body { shape: kind.shape(), kind, pose: Pose::new(axes, position), size }
}

fn assert_right<V: Vector>(trial: Trial<V>) {
    let rivals = Rivals { axes: Vec::new(), disagree: true };
    assert_eq!(trial.judge(&rivals, &mut fastrand::Rng::with_seed(0)), Ok(()));
}

#[test]
fn a_sliver_facet_on_a_huge_segment() {
    assert_right(Trial {
        a: body(
            Kind::Hull(vec![
                vec3(5043.385, -5750.9893, 3899.4355),
                vec3(532.08203, 8602.857, 2489.2686),
            ]),
            [
                vec3(-0.83347535, -0.55253536, 0.0048518865),
                vec3(0.5381907, -0.80978525, 0.23366334),
                vec3(-0.12517826, 0.19736385, 0.9723055),
            ],
            vec3(0.0, 0.0, 0.0),
            10000.0,
        ),
        b: body(
            Kind::Frustum { half_height: 0.75, bottom: 0.5, top: 0.0 },
            [
                vec3(0.042239375, -0.040216967, 0.99829775),
                vec3(0.97959673, 0.19816744, -0.033464827),
                vec3(-0.19648421, 0.97934276, 0.047766875),
            ],
            vec3(-7787.5254, 2639.877, 2472.1423),
            1.0,
        ),
        direction: Unit::new(vec3(-0.2811438, -0.3792085, 0.8815662)).unwrap(),
        reach: 40000.0,
    });
}

#[test]
fn a_sliver_facet_on_a_huge_triangle() {
    assert_right(Trial {
        a: body(
            Kind::Hull(vec![
                vec3(4813.843, -2718.1987, 9607.539),
                vec3(6562.5664, -4871.2993, -721.8838),
                vec3(3825.3076, 1387.8223, -7180.462),
            ]),
            [
                vec3(-0.9458195, 0.3236589, 0.025893416),
                vec3(0.32243758, 0.92687476, 0.19219069),
                vec3(0.038204275, 0.19012672, -0.981016),
            ],
            vec3(0.0, 0.0, 0.0),
            10000.0,
        ),
        b: body(
            Kind::Frustum { half_height: 0.5, bottom: 1.0, top: 0.0 },
            [
                vec3(-0.6961831, 0.36395568, 0.6187612),
                vec3(-0.32671055, -0.928145, 0.17834553),
                vec3(0.6392099, -0.077994645, 0.765067),
            ],
            vec3(-7806.2847, -2528.3938, -57.6459),
            1.0,
        ),
        direction: Unit::new(vec3(-0.72775227, 0.03909195, -0.6847251)).unwrap(),
        reach: 40000.0,
    });
}

#[test]
fn three_vertices_in_line_during_a_cast() {
    assert_right(Trial {
        a: body(
            Kind::Rounded(Kind::Cuboid(vec3(0.75, 0.75, 0.25)).into(), 0.0625),
            [vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0)],
            vec3(9.469326, -3.051106, -7.1675134),
            1.0,
        ),
        b: body(
            Kind::Cuboid(vec3(7.940076, 2.2619834, 9.486731)),
            [vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0)],
            vec3(0.0, 0.0, 0.0),
            10.0,
        ),
        direction: Unit::new(vec3(-0.9713138, -0.22819379, -0.06691137)).unwrap(),
        reach: 40.0,
    });
}

#[test]
fn a_graze_by_a_rounded_box() {
    assert_right(Trial {
        a: body(
            Kind::Rounded(Kind::Cuboid(vec3(100.0, 25.0, 100.0)).into(), 25.0),
            [
                vec3(-0.4931783, 0.8690568, -0.038928118),
                vec3(0.319307, 0.22246492, 0.92116904),
                vec3(0.8092084, 0.44187057, -0.3872108),
            ],
            vec3(163316.8, -138040.53, 801128.4),
            100.0,
        ),
        b: body(
            Kind::Cuboid(vec3(750000.0, 250000.0, 250000.0)),
            [
                vec3(0.020818537, 0.23350911, 0.9721317),
                vec3(0.9374743, -0.34245482, 0.062182385),
                vec3(0.34743133, 0.91005397, -0.22603819),
            ],
            vec3(0.0, 0.0, 0.0),
            1000000.0,
        ),
        direction: Unit::new(vec3(-0.52881354, -0.48013645, -0.6998752)).unwrap(),
        reach: 4000000.0,
    });
}

#[test]
fn a_ball_at_the_centre_of_a_huge_circle() {
    assert_right(Trial {
        a: body(
            Kind::Ellipsoid(vec2(7500.0, 7500.0)),
            [vec2(0.969041, 0.24689987), vec2(-0.24689987, 0.969041)],
            vec2(0.0, 0.0),
            10000.0,
        ),
        b: body(
            Kind::Ball(0.37731174),
            [vec2(-0.058399256, -0.9982933), vec2(0.9982933, -0.058399256)],
            vec2(0.0, 0.0),
            1.0,
        ),
        direction: Unit::new(vec2(-0.9035816, -0.42841595)).unwrap(),
        reach: 40000.0,
    });
}

#[test]
fn a_box_that_is_only_just_sheared() {
    assert_right(Trial {
        a: body(
            Kind::Cuboid(vec2(5.954879, 6.4455914)),
            [vec2(-0.49089, 0.09501061), vec2(-0.09497197, -0.49089748)],
            vec2(0.0, 0.0),
            10.0,
        ),
        b: body(
            Kind::Ball(0.94245034),
            [vec2(-0.8749187, 0.48426977), vec2(-0.48426977, -0.8749187)],
            vec2(0.0, 0.0),
            1.0,
        ),
        direction: Unit::new(vec2(-0.8811158, 0.4729006)).unwrap(),
        reach: 40.0,
    });
}
