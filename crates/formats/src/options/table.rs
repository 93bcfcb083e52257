//! Every option, declared once.
//!
//! A row reads `"name" | "alias" => field: type = default, in range; setter flags;` under its help
//! text. The setter is the least trusted [`Setter`] that may set the option. An option that
//! nothing reads must end its row with `, no effect: "reason"`. One that needs more than to be
//! read when it changes ends its row with `, affects` and an [`Effect`]. Before either, `, only on` and a
//! [`MapKind`] says that on the other kind of map the option keeps its default.

use std::ops::RangeInclusive;

use glam::IVec2;

use super::spec::{Effect, MapKind, Setter, Slot, Spec, declare_options};
use super::value::{Field, Seconds};
use crate::map::MAX_SIDE;

/// Real maps write up to 100 for "always".
const CHANCE: RangeInclusive<f32> = 0.0..=100.0;
/// Small enough to be multiplied by 256 (fuel) or by the tick rate in an `i32`.
const COUNT: RangeInclusive<i32> = 0..=1_000_000;
const FACTOR: RangeInclusive<f32> = 0.0..=1e6;
/// Real maps write a row of nines for "no limit". The square still fits an `f32`.
const LIMIT: RangeInclusive<f32> = 0.0..=1e19;
const MASS: RangeInclusive<f32> = 0.01..=1e6;
const POINTS: RangeInclusive<f32> = -1e6..=1e6;
const PORT: RangeInclusive<i32> = 0..=65535;
const RANGE: RangeInclusive<i32> = 0..=1000;
const SCORE: RangeInclusive<i32> = -1_000_000..=1_000_000;
const SPEED: RangeInclusive<f32> = -1000.0..=1000.0;
const TIME: RangeInclusive<f32> = 0.0..=1e6;

declare_options! {
    /// Everything about the game. Each number lies in its option's range.
    Rules {
        /// Whether XPilot NG's movement and walls hold. It follows from the map, and no option sets it.
        is_polygon_map: bool = false;
        "The map" {
            /// The map's title.
            "mapName" => map_name: String = "unknown".into(); Map listed;
            /// Who made the map.
            "mapAuthor" => map_author: String = "anonymous".into(); Map listed;
            /// A line that greets each pilot who joins.
            "greeting" | "xpilotGreeting" => greeting: String = String::new(); Map tunable listed;
            /// Where XPilot NG's clients can fetch the map's textures. Our programs fetch nothing.
            "dataURL" => data_url: String = String::new(); Map listed, only on Polygons;
            /// Blocks from left to right. If it is not given, the longest row decides. On a
            /// polygon map it is in pixels, from 1100 to 31500.
            "mapWidth" => map_width: i32 = 100, in 1..=MAX_SIDE; Map listed, affects Loading;
            /// Blocks from top to bottom. If it is not given, the number of rows decides. On a
            /// polygon map it is in pixels, from 1100 to 31500.
            "mapHeight" => map_height: i32 = 100, in 1..=MAX_SIDE; Map listed, affects Loading;
            /// Whatever leaves the map at one edge comes back in at the opposite edge. On a
            /// polygon map that is always so, and this lets sight and gravity cross the edge too.
            "edgeWrap" => edge_wrap: bool = false; Map listed, affects Loading;
            /// Edges that do not wrap act as walls to bounce off.
            "edgeBounce" => edge_bounce: bool = true; Map tunable listed, only on Blocks;
            /// Put a wall, one block thick, around the grid.
            "extraBorder" => extra_border: bool = false; Map listed, only on Blocks, affects Loading;
            /// Read only the symbols of XPilot 3.3; the twelve later ones are empty space.
            "classicSymbols" => classic_symbols: bool = false; Map listed, only on Blocks, affects Loading;
            /// How many ticks there are in a second. Speeds are counted per tick, so a higher
            /// number makes the whole game faster. With gameSpeed, it only makes the game smoother.
            "framesPerSecond" | "FPS" => frames_per_second: i32 = 14, in 1..=255; Map listed;
            /// How many ticks there are in a second, as in XPilot NG. FPS then divides each tick
            /// into the nearest whole number of steps. At 0, FPS gives the ticks. On a polygon map
            /// it is never more than FPS.
            "gameSpeed" => game_speed: f32 = 0.0, in 0.0..=255.0; Map listed;
            /// Divide each tick into at least this many steps. The game is as fast as before, but
            /// keys take effect sooner. There are never more than 255 steps in a second. In solo
            /// games and on the built-in maps the default is 4, but not on a polygon map.
            "stepsPerTick" => steps_per_tick: i32 = 1, in 1..=50; Map listed;
            /// Draw wormholes.
            "wormholeVisible" => wormhole_visible: bool = true; Map listed;
            /// For how long a wormhole keeps leading to the same exit.
            "wormTime" => worm_time: Seconds = Seconds(0.0), in TIME; Map tunable listed, only on Blocks, affects Wormholes;
            /// For how many ticks a wormhole keeps leading to the same exit.
            "wormholeStableTicks" => wormhole_stable_ticks: f32 = 64.0, in TIME; Map tunable listed, only on Polygons;
        }
        "Gravity and drag" {
            /// Strength of the map-wide pull. Negative pulls down, or towards gravityPoint.
            "gravity" => gravity: f32 = -0.14, in -100.0..=100.0; Map tunable listed, affects Gravity;
            /// Where positive gravity points, in degrees: 0 is right and 90 is up.
            "gravityAngle" => gravity_angle: f32 = 90.0, in -3600.0..=3600.0; Map tunable listed, affects Gravity;
            /// Gravity radiates from gravityPoint instead of having one direction.
            "gravityPointSource" => gravity_point_source: bool = false; Map tunable listed, affects Gravity;
            /// The block that gravity radiates from, counted from the lower left corner.
            "gravityPoint" => gravity_point: IVec2 = IVec2::ZERO; Map listed;
            /// With gravityPointSource, gravity circles around gravityPoint instead of pulling
            /// towards it. It circles clockwise if gravity is positive.
            "gravityClockwise" => gravity_clockwise: bool = false; Map tunable listed, affects Gravity;
            /// Like gravityClockwise, but the other way round. It is ignored if that is on.
            "gravityAnticlockwise" => gravity_anticlockwise: bool = false; Map tunable listed, affects Gravity;
            /// Draw gravity symbols and currents.
            "gravityVisible" => gravity_visible: bool = true; Map listed;
            /// Shots feel gravity.
            "shotsGravity" => shots_gravity: bool = true; Map tunable listed;
            /// The part of its speed that a ship loses each tick.
            "friction" => friction: f32 = 0.0, in -1.0..=100.0; Map tunable listed;
            /// The friction inside friction areas, which a map marks with `z`.
            "blockFriction" => block_friction: f32 = 0.0, in -1.0..=100.0; Map tunable listed, only on Blocks;
            /// Draw friction areas.
            "blockFrictionVisible" => block_friction_visible: bool = true; Map listed;
            /// Degrees by which a ship's course bends to the right each tick.
            "coriolis" => coriolis: i32 = 0, in -3600..=3600; Map tunable listed;
        }
        "Ships" {
            /// What a ship weighs without fuel or items.
            "shipMass" => ship_mass: f32 = 20.0, in MASS; Map tunable listed;
            /// Each item on board weighs at least this.
            "minItemMass" => min_item_mass: f32 = 1.0, in 0.0..=1e6; Map tunable listed;
            /// Extra speed while a ship thrusts, as a multiple of what the thrust adds in a tick. It
            /// is gone as soon as the thrust stops.
            "constantSpeed" | "oldThrust" => constant_speed: f32 = 0.0, in -100.0..=100.0; Map tunable listed, only on Polygons;
            /// A ship gains all the speed of a step before it moves, and not half before and half
            /// after.
            "legacyMode" => legacy_mode: bool = false; Map tunable listed, only on Polygons;
            /// Thrust and straight shots follow the ship's exact heading, and not the nearest of 128.
            "ngControls" => ng_controls: bool = false; Map tunable listed, only on Polygons;
            /// Multiplies the thrust of a ship that has afterburners.
            "afterburnerPowerMult" | "afterburnerPower" => afterburner_power_mult: f32 = 1.0, in 0.0..=100.0; Map tunable listed, only on Polygons;
            /// There are sparks and debris, and clusters burst into shots.
            "useDebris" => use_debris: bool = true; Map tunable listed;
            /// Multiplies the top speed of an engine's sparks.
            "sparkSpeed" | "sparkVel" => spark_speed: f32 = 30.0, in 0.0..=1000.0; Map tunable listed, only on Polygons;
            /// What a spark weighs. Heavier sparks push harder.
            "thrustMass" | "sparkWeight" => thrust_mass: f32 = 0.0435, in 0.0..=1000.0; Map tunable listed, only on Polygons;
            /// How widely the sparks fan out, where 1 is 180 degrees.
            "thrustWidth" | "sprayWidth" => thrust_width: f32 = 0.25, in 0.0..=2.0; Map tunable listed, only on Polygons;
            /// Turning takes fuel and makes sparks.
            "turnThrust" | "turnFuel" => turn_thrust: bool = false; Map tunable listed;
            /// Pilots can raise a shield.
            "allowShields" | "shields" => allow_shields: bool = true; Map tunable listed;
            /// The shield is up when a ship appears on its base.
            "playerStartsShielded" | "playerStartShielded" => player_starts_shielded: bool = true; Map tunable listed;
            /// A cloaked ship can raise its shield.
            "cloakedShield" => cloaked_shield: bool = true; Map tunable listed;
            /// The sparks of a cloaked ship can be seen.
            "cloakedExhaust" => cloaked_exhaust: bool = true; Map tunable listed;
            /// A collision between ships can be fatal.
            "allowPlayerCrashes" => allow_player_crashes: bool = true; Map tunable listed;
            /// Ships bounce off each other.
            "allowPlayerBounces" => allow_player_bounces: bool = true; Map tunable listed;
            /// The fuel that a collision with another ship costs.
            "playerCollisionFuelDrain" | "playerFuelDrain" => player_collision_fuel_drain: f32 = 100.0, in FACTOR; Map tunable listed, only on Polygons;
            /// Pilots can shoot each other down.
            "allowPlayerKilling" | "killings" => allow_player_killing: bool = true; Map tunable listed;
            /// Pilots are safe from their own weapons.
            "selfImmunity" => self_immunity: bool = false; Map tunable listed;
            /// Explosions throw out pieces of the ship.
            "useWreckage" => use_wreckage: bool = true; Map tunable listed;
            /// The pieces of an exploded ship are deadly to unshielded ships.
            "wreckageCollisionMayKill" | "wreckageUnshieldedCollisionKills" => wreckage_collision_may_kill: bool = false; Map tunable listed;
            /// Pilots fly ships of their own design.
            "allowShipShapes" | "ShipShapes" => allow_ship_shapes: bool = true; Map listed;
            /// The ship of pilots who bring none, or may not use theirs.
            "defaultShipShape" => default_ship_shape: String = "(NM:Default)(SH: 15,0 -9,8 -9,-8)(MG: 15,0)(EN: -9,0)(LG: 15,0)(RG: 15,0)(LR: -9,8)(RR: -9,-8)".into(); Map listed;
            /// What a dropped fuel tank looks like.
            "tankShipShape" => tank_ship_shape: String = "(NM:Tank)(SH: 15,0 12,7 6,9 -11,9 -14,5 -14,-5 -11,-9 6,-9 12,-7)(MG: 15,0)(EN: -14,0)".into(); Map listed;
        }
        "Walls" {
            /// The hardest wall hit that a shielded ship survives, in pixels per tick.
            "maxShieldedWallBounceSpeed" | "maxShieldedBounceSpeed" => max_shielded_wall_bounce_speed: f32 = 50.0, in LIMIT; Map tunable listed;
            /// The hardest wall hit that an unshielded ship survives, in pixels per tick.
            "maxUnshieldedWallBounceSpeed" | "maxUnshieldedBounceSpeed" => max_unshielded_wall_bounce_speed: f32 = 20.0, in LIMIT; Map tunable listed;
            /// A shielded ship survives a wall hit only if its tail points at the wall to within
            /// this many degrees. With 180, any angle is safe.
            "maxShieldedPlayerWallBounceAngle" | "maxShieldedBounceAngle" => max_shielded_player_wall_bounce_angle: f32 = 90.0, in LIMIT; Map tunable listed, only on Blocks;
            /// An unshielded ship survives a wall hit only if its tail points at the wall to
            /// within this many degrees. With 180, any angle is safe.
            "maxUnshieldedPlayerWallBounceAngle" | "maxUnshieldedBounceAngle" => max_unshielded_player_wall_bounce_angle: f32 = 30.0, in LIMIT; Map tunable listed, only on Blocks;
            /// A bounce multiplies a ship's speed by this. On a polygon map that holds for the speed
            /// towards the wall, and playerWallBounceType decides on the speed along it.
            "playerWallBounceBrakeFactor" | "playerWallBrake" => player_wall_bounce_brake_factor: f32 = 0.89, in 0.0..=10.0; Map tunable listed;
            /// How a bounce slows a ship along the wall: 0 by playerWallBounceBrakeFactor, 1 by
            /// playerWallFriction, 2 by that friction and the angle of the hit, and 3 by that
            /// friction and the force of the hit.
            "playerWallBounceType" | "wallBounceType" => player_wall_bounce_type: i32 = 0, in 0..=3; Map tunable listed, only on Polygons;
            /// How rough the walls are, unless playerWallBounceType is 0.
            "playerWallFriction" | "wallFriction" => player_wall_friction: f32 = 0.5, in 0.0..=1e6; Map tunable listed, only on Polygons;
            /// A ship that turns against a wall is pushed away from it, and keeps this part of that
            /// speed.
            "turnPushPersistence" | "pushPersist" => turn_push_persistence: f32 = 0.0, in 0.0..=10.0; Map tunable listed, only on Polygons;
            /// How much a ship that turns against a wall also rolls along it.
            "turnGrip" | "turnPushGrip" => turn_grip: f32 = 0.0, in 0.0..=10.0; Map tunable listed, only on Polygons;
            /// Multiplies the fuel lost in a bounce.
            "wallBounceFuelDrainMult" | "wallBounceDrain" => wall_bounce_fuel_drain_mult: f32 = 1.0, in FACTOR; Map tunable listed, only on Blocks;
            /// How likely each item on board is to be lost in a bounce.
            "wallBounceDestroyItemProb" => wall_bounce_destroy_item_prob: f32 = 0.0, in CHANCE; Map tunable listed;
            /// The hardest wall hit that anything but a ship survives, in pixels per tick.
            "maxObjectWallBounceSpeed" | "maxObjectBounceSpeed" => max_object_wall_bounce_speed: f32 = 40.0, in LIMIT; Map tunable listed;
            /// The hardest wall hit that a spark survives, in pixels per tick.
            "maxSparkWallBounceSpeed" | "maxSparkBounceSpeed" => max_spark_wall_bounce_speed: f32 = 80.0, in LIMIT; Map tunable listed, only on Polygons;
            /// A bounce multiplies an object's speed by this.
            "objectWallBounceBrakeFactor" | "objectWallBrake" => object_wall_bounce_brake_factor: f32 = 0.95, in 0.0..=10.0; Map tunable listed;
            /// A bounce multiplies the time that an object has left by this.
            "objectWallBounceLifeFactor" => object_wall_bounce_life_factor: f32 = 0.80, in 0.0..=10.0; Map tunable listed;
            /// Shots bounce off walls.
            "shotsWallBounce" => shots_wall_bounce: bool = false; Map tunable listed;
            /// Balls bounce off walls.
            "ballsWallBounce" => balls_wall_bounce: bool = true; Map tunable listed;
            /// Mines bounce off walls.
            "minesWallBounce" => mines_wall_bounce: bool = false; Map tunable listed;
            /// Items bounce off walls.
            "itemsWallBounce" => items_wall_bounce: bool = true; Map tunable listed;
            /// Missiles bounce off walls.
            "missilesWallBounce" => missiles_wall_bounce: bool = false; Map tunable listed;
            /// Engine sparks bounce off walls.
            "sparksWallBounce" => sparks_wall_bounce: bool = false; Map tunable listed;
            /// Bits of debris bounce off walls.
            "debrisWallBounce" => debris_wall_bounce: bool = false; Map tunable listed;
            /// Asteroids bounce off walls.
            "asteroidsWallBounce" => asteroids_wall_bounce: bool = true; Map tunable listed;
            /// Laser pulses bounce off walls.
            "pulsesWallBounce" => pulses_wall_bounce: bool = false; Map tunable listed, only on Polygons;
        }
        "Guns" {
            /// How fast a shot leaves the gun, in pixels per tick.
            "shotSpeed" => shot_speed: f32 = 21.0, in SPEED; Map tunable listed;
            /// How many ticks a shot lasts.
            "shotLife" => shot_life: i32 = 60, in COUNT; Map tunable listed;
            /// What a shot weighs. A heavier shot has more recoil, and pushes what it hits harder.
            "shotMass" => shot_mass: f32 = 0.1, in 0.0..=1e6; Map tunable listed;
            /// Ticks from shot to shot with the fire key down. With 0, each shot takes a key press,
            /// but on a polygon map there is one in every step. On a block map a fraction is dropped.
            "fireRepeatRate" | "fireRepeat" => fire_repeat_rate: f32 = 2.0, in TIME; Map tunable listed;
            /// In each step a ship turns before it fires, and not after.
            "fastAim" => fast_aim: bool = false; Map tunable listed, only on Polygons;
            /// How many shots a pilot may have under way.
            "maxPlayerShots" | "shots" => max_player_shots: i32 = 256, in COUNT; Map tunable listed;
            /// Heavier and faster shots cost a shield more fuel. A polygon map may set this too.
            "shotHitFuelDrainUsesKineticEnergy" => shot_hit_fuel_drain_uses_kinetic_energy: bool = true; Defaults tunable listed;
            /// The extra shots of the wide-angle item come from the main gun as well as from the
            /// side guns, in turn.
            "wideShotsUseMainGun" => wide_shots_use_main_gun: bool = false; Map tunable listed;
            /// When a pilot leaves, that pilot's shots, mines and missiles stay.
            "keepShots" => keep_shots: bool = false; Map tunable listed;
        }
        "Mines, missiles and lasers" {
            /// Pilots can fire missiles that chase the locked ship.
            "allowSmartMissiles" | "allowSmarts" => allow_smart_missiles: bool = true; Map tunable listed;
            /// Pilots can fire missiles that chase engines.
            "allowHeatSeekers" | "allowHeats" => allow_heat_seekers: bool = true; Map tunable listed;
            /// Pilots can fire missiles that fly straight.
            "allowTorpedoes" | "allowTorps" => allow_torpedoes: bool = true; Map tunable listed;
            /// Mines and missiles can be made nuclear.
            "allowNukes" | "nukes" => allow_nukes: bool = false; Map tunable listed;
            /// Mines and missiles can be made to burst into shots.
            "allowClusters" | "clusters" => allow_clusters: bool = false; Map tunable listed;
            /// Pilots can use the other modifiers of mines and missiles.
            "allowModifiers" | "modifiers" => allow_modifiers: bool = false; Map tunable listed;
            /// Lasers can be set to stun or to blind.
            "allowLaserModifiers" | "lasermodifiers" => allow_laser_modifiers: bool = false; Map tunable listed;
            /// A laser hit stuns and never destroys.
            "laserIsStunGun" | "stunGun" => laser_is_stun_gun: bool = false; Map tunable listed;
            /// A missile's length shows its kind.
            "distinguishMissiles" => distinguish_missiles: bool = true; Map tunable listed;
            /// Guided missiles fan out sideways from their racks, as in the original game.
            "missileRackSpread" => missile_rack_spread: bool = false; Map tunable listed;
            /// How many ticks a missile lasts; 0 for the usual time.
            "missileLife" => missile_life: i32 = 0, in COUNT; Map tunable listed;
            /// How many missiles make one nuclear missile.
            "nukeMinSmarts" => nuke_min_smarts: i32 = 7, in COUNT; Map tunable listed;
            /// How many mines make one nuclear mine.
            "nukeMinMines" => nuke_min_mines: i32 = 4, in COUNT; Map tunable listed;
            /// Makes the shots of a nuclear cluster this many times stronger, and as many times
            /// fewer.
            "nukeClusterDamage" => nuke_cluster_damage: f32 = 1.0, in 0.001..=1e6; Map tunable listed;
            /// A mine is shown with the name of the pilot who laid it.
            "identifyMines" => identify_mines: bool = true; Map tunable listed;
            /// Mines can be laid with the shield up.
            "shieldedMining" | "shieldMine" => shielded_mining: bool = false; Map tunable listed;
            /// How many ticks a mine lasts; 0 for the usual time.
            "mineLife" => mine_life: i32 = 0, in COUNT; Map tunable listed;
            /// For how long a mine spares the pilot who laid it; 0 for ever.
            "mineFuseTime" => mine_fuse_time: Seconds = Seconds(0.0), in TIME; Map tunable listed, only on Blocks;
            /// For how many ticks a mine spares the pilot who laid it; 0 for ever.
            "mineFuseTicks" => mine_fuse_ticks: f32 = 0.0, in TIME; Map tunable listed, only on Polygons;
            /// Thrown mines leave at least this fast, in pixels per tick.
            "minMineSpeed" => min_mine_speed: f32 = 0.0, in 0.0..=1e4; Map tunable listed;
            /// Keeps mines this many blocks away from bases.
            "baseMineRange" => base_mine_range: i32 = 0, in RANGE; Map tunable listed;
            /// How close a shot must come to blow up a mine; 0 if shots cannot.
            "mineShotDetonateDistance" => mine_shot_detonate_distance: i32 = 0, in RANGE; Map tunable listed;
            /// Mines near an ECM blast change owner.
            "ecmsReprogramMines" => ecms_reprogram_mines: bool = true; Map tunable listed;
            /// An ECM blast sends robots after another ship instead of blinding them.
            "ecmsReprogramRobots" => ecms_reprogram_robots: bool = true; Map tunable listed;
        }
        "Cannons" {
            /// How well cannons aim, from 0 (straight ahead) to 3 or more (ahead of a moving ship).
            "cannonSmartness" => cannon_smartness: i32 = 1, in 0..=1000; Map tunable listed;
            /// Cannons shoot clouds of flak and not single shots.
            "cannonFlak" | "cannonAAA" => cannon_flak: bool = true; Map tunable listed;
            /// Cannons gather items and use them.
            "cannonsUseItems" | "cannonsPickupItems" => cannons_use_items: bool = false; Map tunable listed;
            /// Cannons protect themselves with the items they have.
            "cannonsDefend" => cannons_defend: bool = true; Map listed;
            /// Multiplies a cannon's chance of getting an item.
            "cannonItemProbMult" => cannon_item_prob_mult: f32 = 1.0, in FACTOR; Map tunable listed;
            /// For how long a cannon is gone once it is shot.
            "cannonDeadTime" => cannon_dead_time: Seconds = Seconds(72.0), in TIME; Map tunable listed, only on Blocks;
            /// For how many ticks a cannon is gone once it is shot.
            "cannonDeadTicks" => cannon_dead_ticks: f32 = 864.0, in TIME; Map tunable listed, only on Polygons;
            /// How fast a cannon's shots fly, in pixels per tick.
            "cannonShotSpeed" => cannon_shot_speed: f32 = 21.0, in SPEED; Map tunable listed, only on Polygons;
            /// A cannon's shot lasts at least this many ticks.
            "minCannonShotLife" => min_cannon_shot_life: f32 = 8.0, in TIME; Map tunable listed, only on Polygons;
            /// A cannon's shot lasts at most this many ticks.
            "maxCannonShotLife" => max_cannon_shot_life: f32 = 32.0, in TIME; Map tunable listed, only on Polygons;
        }
        "Asteroids" {
            /// How likely an asteroid is to appear, for each block and second.
            "asteroidProb" => asteroid_prob: f32 = 5e-7, in CHANCE; Map tunable listed;
            /// No more asteroids appear once there are this many for each block.
            "maxAsteroidDensity" => max_asteroid_density: f32 = 0.0, in CHANCE; Map tunable listed;
            /// Asteroids are deadly to unshielded ships.
            "asteroidCollisionMayKill" | "asteroidUnshieldedCollisionKills" => asteroid_collision_may_kill: bool = true; Map tunable listed;
            /// How likely a broken asteroid is to leave items.
            "asteroidItemProb" => asteroid_item_prob: f32 = 0.0, in CHANCE; Map tunable listed;
            /// The most items that a broken asteroid leaves.
            "asteroidMaxItems" => asteroid_max_items: i32 = 0, in RANGE; Map tunable listed;
            /// How likely a new asteroid is to appear near an asteroid concentrator (`&`).
            "asteroidConcentratorProb" => asteroid_concentrator_prob: f32 = 1.0, in CHANCE; Map tunable listed;
            /// How far from an asteroid concentrator its asteroids appear, in blocks.
            "asteroidConcentratorRadius" | "asteroidConcentratorRange" => asteroid_concentrator_radius: i32 = 10, in RANGE; Map tunable listed;
            /// Draw asteroid concentrators.
            "asteroidConcentratorVisible" => asteroid_concentrator_visible: bool = true; Map listed;
        }
        "Sight and radar" {
            /// Pilots see other ships only as far as their sensors reach.
            "limitedVisibility" => limited_visibility: bool = false; Map tunable listed;
            /// Sensors reach at least this many blocks; 0 for the usual distance.
            "minVisibilityDistance" | "minVisibility" => min_visibility_distance: f32 = 0.0, in 0.0..=1e6; Map tunable listed;
            /// Sensors reach at most this many blocks; 0 for the usual distance.
            "maxVisibilityDistance" | "maxVisibility" => max_visibility_distance: f32 = 0.0, in 0.0..=1e6; Map tunable listed;
            /// Ships appear on the radar.
            "playersOnRadar" | "playersRadar" => players_on_radar: bool = true; Map tunable listed;
            /// Missiles appear on the radar.
            "missilesOnRadar" | "missilesRadar" => missiles_on_radar: bool = true; Map tunable listed;
            /// Mines appear on the radar.
            "minesOnRadar" | "minesRadar" => mines_on_radar: bool = false; Map tunable listed;
            /// Nuclear weapons stand out on the radar.
            "nukesOnRadar" | "nukesRadar" => nukes_on_radar: bool = true; Map tunable listed;
            /// Balls appear on the radar.
            "treasuresOnRadar" | "treasuresRadar" => treasures_on_radar: bool = false; Map tunable listed;
            /// Asteroids appear on the radar.
            "asteroidsOnRadar" | "asteroidsRadar" => asteroids_on_radar: bool = false; Map tunable listed;
            /// Spectators are let in, and paused pilots can follow any ship.
            "allowViewing" => allow_viewing: bool = false; Map tunable listed;
            /// Pilots who are out of the round can lock on to the other side.
            "lockOtherTeam" => lock_other_team: bool = true; Map tunable listed;
            /// How many objects a pilot is shown at once.
            "maxVisibleObject" | "maxVisibleObjects" => max_visible_object: i32 = 1000, in COUNT; Map tunable listed;
        }
        "Rounds" {
            /// Pilots have only so many lives, and a round ends when one side is left.
            "limitedLives" => limited_lives: bool = false; Map listed;
            /// How many lives a pilot has in a round.
            "worldLives" | "lives" => world_lives: i32 = 0, in COUNT; Map tunable listed, affects Lives;
            /// Between rounds, ships go back to their bases and weapons are cleared away.
            "reset" => reset: bool = true; Map tunable listed;
            /// Start the round again when a person joins, as long as no more than this many
            /// people are in the game.
            "resetOnHuman" | "humanReset" => reset_on_human: i32 = 0, in COUNT; Map tunable listed;
            /// The chance that a destroyed ship's home is drawn anew from the free bases and its own.
            "switchBase" => switch_base: f32 = 0.0, in CHANCE; Map tunable listed;
            /// Seconds to wait before a round begins.
            "roundDelay" | "roundDelaySeconds" => round_delay: i32 = 0, in COUNT; Map tunable listed;
            /// Seconds after which a round is over; 0 for no limit.
            "maxRoundTime" => max_round_time: i32 = 0, in COUNT; Map tunable listed, affects RoundClock;
            /// End the game after this many rounds; 0 for no limit.
            "roundsToPlay" => rounds_to_play: i32 = 0, in COUNT; Map tunable listed;
            /// End the game after this many minutes; 0 for no limit.
            "gameDuration" | "time" => game_duration: f32 = 0.0, in 0.0..=1e5; Map tunable listed, affects GameClock;
            /// For how long a pilot can pause before being removed from the game; 0 for ever.
            "maxPauseTime" => max_pause_time: Seconds = Seconds(3600.0), in TIME; Map tunable listed;
            /// A pilot who has company and does nothing for this long is paused; 0 for never.
            "maxIdleTime" => max_idle_time: Seconds = Seconds(0.0), in TIME; Map tunable listed;
            /// In team play, a pilot who pauses gives up the base, so that another can join.
            "baselessPausing" => baseless_pausing: bool = false; Map tunable listed, only on Polygons;
            /// The points that a paused pilot loses each second, after the first ten.
            "pauseTax" => pause_tax: f32 = 0.0, in POINTS; Map tunable listed, only on Polygons;
            /// The most frames a second that a paused pilot is sent; 0 for no limit.
            "pausedFramesPerSecond" | "pausedFPS" => paused_frames_per_second: i32 = 0, in 0..=1000; Map tunable listed, only on Polygons;
            /// The most frames a second for a pilot who waits for the next round; 0 for no limit.
            "waitingFramesPerSecond" | "waitingFPS" => waiting_frames_per_second: i32 = 0, in 0..=1000; Map tunable listed, only on Polygons;
        }
        "Teams" {
            /// Play in teams. A base's digit is its team, and `_` is team 0.
            "teamPlay" | "teams" => team_play: bool = false; Map listed, affects Loading;
            /// Find a team for pilots who ask for none, or for a full one. Otherwise they are refused.
            "teamAssign" => team_assign: bool = true; Map tunable listed;
            /// Pilots are safe from their team and their allies.
            "teamImmunity" => team_immunity: bool = true; Map tunable listed;
            /// Fuel stations serve only the team of the nearest base.
            "teamFuel" => team_fuel: bool = false; Map tunable listed;
            /// Cannons side with the team of the nearest base.
            "teamCannons" => team_cannons: bool = false; Map tunable listed, affects Loading;
            /// Team mates and allies share what they score.
            "teamShareScore" => team_share_score: bool = false; Map tunable listed;
            /// Outside team play, pilots can become allies.
            "allowAlliances" | "alliances" => allow_alliances: bool = true; Map tunable listed, affects Alliances;
            /// Everyone hears who is allied with whom.
            "announceAlliances" => announce_alliances: bool = false; Map tunable listed;
            /// All ships of a team are destroyed when its last target is.
            "targetKillTeam" => target_kill_team: bool = false; Map tunable listed;
            /// Ships can hit their own team's targets.
            "targetTeamCollision" | "targetCollision" => target_team_collision: bool = true; Map tunable listed;
            /// All of a team's targets come back at the same moment.
            "targetSync" => target_sync: bool = false; Map tunable listed;
            /// For how long a target is gone once it is destroyed.
            "targetDeadTime" => target_dead_time: Seconds = Seconds(60.0), in TIME; Map tunable listed, only on Blocks;
            /// For how many ticks a target is gone once it is destroyed.
            "targetDeadTicks" => target_dead_ticks: f32 = 720.0, in TIME; Map tunable listed, only on Polygons;
        }
        "Balls" {
            /// All ships of a team are destroyed when another team scores with its ball.
            "treasureKillTeam" => treasure_kill_team: bool = false; Map tunable listed;
            /// A team can score with a ball only while its own ball is in its treasure box.
            "captureTheFlag" | "ctf" => capture_the_flag: bool = false; Map tunable listed, only on Blocks;
            /// The team whose ball any team can score with, at any team's ball target; -1 for none.
            "specialBallTeam" | "specialBall" => special_ball_team: i32 = -1, in -1..=9; Map tunable listed, only on Polygons;
            /// A ship that touches a ball area is destroyed. Otherwise it bounces off.
            "treasureCollisionKills" | "treasureKills" => treasure_collision_kills: bool = true; Map tunable listed, only on Polygons;
            /// A ball bursts when a ship runs into it.
            "treasureCollisionDestroys" | "treasureCollisionDestroy" => treasure_collision_destroys: bool = true; Map tunable listed;
            /// Balls are deadly to unshielded ships.
            "treasureCollisionMayKill" | "treasureUnshieldedCollisionKills" => treasure_collision_may_kill: bool = false; Map tunable listed;
            /// Shots and other objects knock balls about.
            "ballCollisions" => ball_collisions: bool = false; Map tunable listed;
            /// Engine sparks push balls as well, if ballCollisions is on.
            "ballSparkCollisions" => ball_spark_collisions: bool = true; Map tunable listed;
            /// What a ball weighs.
            "ballMass" => ball_mass: f32 = 50.0, in MASS; Map tunable listed;
            /// How large a ball is when it meets a wall, in pixels.
            "ballRadius" => ball_radius: f32 = 10.0, in 0.0..=10.0; Map tunable listed, only on Polygons;
            /// Balls have the colours that the map gives them.
            "ballStyles" => ball_styles: bool = true; Map tunable listed, only on Polygons;
            /// The fuel that a collision with a ball costs.
            "ballCollisionFuelDrain" | "ballFuelDrain" => ball_collision_fuel_drain: f32 = 50.0, in FACTOR; Map tunable listed, only on Polygons;
            /// A ball that a ship runs into comes off its tow line.
            "ballCollisionDetaches" | "ballHitDetaches" => ball_collision_detaches: bool = false; Map tunable listed, only on Polygons;
            /// How springy a collision of a ship with a ball is, from 0 for not at all to 1.
            "playerBallBounceBrakeFactor" | "playerBallBrake" => player_ball_bounce_brake_factor: f32 = 0.7, in 0.0..=10.0; Map tunable listed, only on Polygons;
            /// The length at rest of the line by which a ship tows a ball, in pixels.
            "ballConnectorLength" => ball_connector_length: f32 = 120.0, in 1.0..=1e4; Map tunable listed;
            /// How hard the tow line pulls back when it is stretched.
            "ballConnectorSpringConstant" => ball_connector_spring_constant: f32 = 1500.0, in 0.0..=1e6; Map tunable listed;
            /// How quickly the tow line stops stretching and shrinking.
            "ballConnectorDamping" => ball_connector_damping: f32 = 2.0, in 0.0..=1e4; Map tunable listed;
            /// The tow line breaks when it is longer or shorter than at rest by this fraction.
            "maxBallConnectorRatio" => max_ball_connector_ratio: f32 = 0.30, in 0.0..=1e4; Map tunable listed;
            /// The tow line goes slack instead of pushing the ball away.
            "connectorIsString" => connector_is_string: bool = false; Map tunable listed;
        }
        "Races" {
            /// Race through the checkpoints `A`, `B`, `C` and so on. It turns teamPlay off.
            "timing" | "race" => timing: bool = false; Map listed, affects Loading;
            /// How many laps make a race.
            "raceLaps" => race_laps: i32 = 3, in COUNT; Map tunable listed, affects Laps;
            /// How close to a checkpoint a ship must pass, in blocks.
            "checkpointRadius" => checkpoint_radius: f32 = 6.0, in 0.0..=1e4; Map tunable listed;
            /// In a race, a pilot must tow a ball past the checkpoints.
            "ballrace" => ballrace: bool = false; Map tunable listed;
            /// In a ball race, a checkpoint counts only if the ball is being towed as it passes.
            "ballraceConnected" => ballrace_connected: bool = false; Map tunable listed;
            /// In each lap of a race, the last pilot drops out.
            "elimination" => elimination: bool = false; Map tunable listed, only on Polygons;
        }
        "Robots" {
            /// Robots fill the game up to this many ships; -1 for as many as there are bases.
            "maxRobots" | "robots" => max_robots: i32 = 4, in -1..=1_000_000; Map tunable listed, affects MostRobots;
            /// This many robots stay when people join, if there is room; -1 for maxRobots.
            "minRobots" => min_robots: i32 = -1, in -1..=1_000_000; Map tunable listed, affects FewestRobots;
            /// How well robots fly, from 1 for a gentle novice to 9 for an ace. With 0, the default in a solo game, they adjust to the people who play.
            "robotSkill" => robot_skill: i32 = 4, in 0..=9; Map tunable listed;
            /// The robots' team.
            "robotTeam" => robot_team: i32 = 0, in 0..=9; Map tunable listed;
            /// Keep robots out of all other teams.
            "restrictRobots" => restrict_robots: bool = true; Map tunable listed;
            /// Keep people out of the robots' team.
            "reserveRobotTeam" => reserve_robot_team: bool = true; Map tunable listed;
            /// Robots comment on the fight.
            "robotsTalk" => robots_talk: bool = false; Map tunable listed;
            /// A robot that reaches one of the next three limits leaves, and a new one joins.
            "robotsLeave" => robots_leave: bool = true; Map tunable listed;
            /// Lives after which a robot gives up; 0 for no limit.
            "robotLeaveLife" => robot_leave_life: i32 = 50, in COUNT; Map tunable listed;
            /// The score under which a robot gives up; 0 for no limit.
            "robotLeaveScore" => robot_leave_score: i32 = -90, in SCORE; Map tunable listed;
            /// The score per life under which a robot gives up; 0 for no limit.
            "robotLeaveRatio" => robot_leave_ratio: i32 = -5, in SCORE; Map tunable listed;
            /// What the list of players gives as a robot's user.
            "robotRealName" => robot_real_name: String = "robot".into(); Map tunable listed;
            /// What the list of players gives as a robot's machine.
            "robotHostName" => robot_host_name: String = "xpilot.org".into(); Map tunable listed;
            /// What the list of players gives as a dropped tank's user.
            "tankRealName" => tank_real_name: String = "tank".into(); Map tunable listed;
            /// What the list of players gives as a dropped tank's machine.
            "tankHostName" => tank_host_name: String = "tanks.org".into(); Map tunable listed;
        }
        "Scores" {
            /// Multiplies the points for a kill with a shot.
            "shotKillScoreMult" => shot_kill_score_mult: f32 = 1.0, in POINTS; Map tunable listed;
            /// Multiplies the points for a kill with a torpedo.
            "torpedoKillScoreMult" => torpedo_kill_score_mult: f32 = 1.0, in POINTS; Map tunable listed;
            /// Multiplies the points for a kill with a smart missile.
            "smartKillScoreMult" => smart_kill_score_mult: f32 = 1.0, in POINTS; Map tunable listed;
            /// Multiplies the points for a kill with a heat seeker.
            "heatKillScoreMult" => heat_kill_score_mult: f32 = 1.0, in POINTS; Map tunable listed;
            /// Multiplies the points for a kill with a cluster.
            "clusterKillScoreMult" => cluster_kill_score_mult: f32 = 1.0, in POINTS; Map tunable listed;
            /// Multiplies the points for a kill with a laser.
            "laserKillScoreMult" => laser_kill_score_mult: f32 = 1.0, in POINTS; Map tunable listed;
            /// Multiplies the points for a kill with a dropped tank.
            "tankKillScoreMult" => tank_kill_score_mult: f32 = 0.44, in POINTS; Map tunable listed;
            /// Multiplies the points for ramming a ship.
            "runoverKillScoreMult" => runover_kill_score_mult: f32 = 0.33, in POINTS; Map tunable listed;
            /// Multiplies the points for a kill with a ball.
            "ballKillScoreMult" => ball_kill_score_mult: f32 = 1.0, in POINTS; Map tunable listed;
            /// Multiplies the points for a kill with flying debris.
            "explosionKillScoreMult" => explosion_kill_score_mult: f32 = 0.33, in POINTS; Map tunable listed;
            /// Multiplies the points for pushing a ship into a wall.
            "shoveKillScoreMult" => shove_kill_score_mult: f32 = 0.5, in POINTS; Map tunable listed;
            /// Multiplies the points for a collision that destroys both ships.
            "crashScoreMult" => crash_score_mult: f32 = 0.33, in POINTS; Map tunable listed;
            /// Multiplies the points for a hit with a mine.
            "mineScoreMult" => mine_score_mult: f32 = 0.17, in POINTS; Map tunable listed;
            /// Multiplies the points for dying by one's own weapon.
            "selfKillScoreMult" => self_kill_score_mult: f32 = 0.5, in POINTS; Map tunable listed;
            /// Multiplies the points for self-destruction.
            "selfDestructScoreMult" => self_destruct_score_mult: f32 = 0.0, in POINTS; Map tunable listed;
            /// Multiplies the points for dying by something that is nobody's.
            "unownedKillScoreMult" => unowned_kill_score_mult: f32 = 0.5, in POINTS; Map tunable listed;
            /// Points for breaking an asteroid.
            "asteroidPoints" => asteroid_points: f32 = 1.0, in POINTS; Map tunable listed;
            /// Pilots with a higher score get nothing for asteroids.
            "asteroidMaxScore" => asteroid_max_score: f32 = 100.0, in POINTS; Map tunable listed;
            /// Points for shooting a cannon.
            "cannonPoints" => cannon_points: f32 = 1.0, in POINTS; Map tunable listed;
            /// Pilots with a higher score get nothing for cannons.
            "cannonMaxScore" => cannon_max_score: f32 = 100.0, in POINTS; Map tunable listed;
            /// How far a dropped tank's score lies below its pilot's.
            "tankScoreDecrement" | "tankDecrement" => tank_score_decrement: i32 = 500, in SCORE; Map tunable listed;
            /// A kill is worth the same points whatever the two pilots' scores are.
            "constantScoring" => constant_scoring: bool = false; Map tunable listed, only on Polygons;
            /// Multiplies the points for staying alive with the shield down, which grow with time.
            "survivalScore" => survival_score: f32 = 0.0, in POINTS; Map tunable listed;
            /// Play tag: one pilot is "it", until another destroys that ship.
            "tagGame" | "tag" => tag_game: bool = false; Map tunable listed;
            /// In tag, multiplies the points for a kill by the pilot who is "it".
            "tagItKillScoreMult" | "tagItKillMult" => tag_it_kill_score_mult: f32 = 2.0, in POINTS; Map tunable listed;
            /// In tag, multiplies the points for destroying the pilot who is "it".
            "tagKillItScoreMult" | "tagKillItMult" => tag_kill_it_score_mult: f32 = 10.0, in POINTS; Map tunable listed;
        }
        "Items" {
            /// Multiplies the chance of every kind of item to appear.
            "itemProbMult" | "itemProbFact" => item_prob_mult: f32 = 1.0, in FACTOR; Map tunable listed;
            /// No more items appear once there are this many for each block.
            "maxItemDensity" => max_item_density: f32 = 0.00012, in CHANCE; Map tunable listed;
            /// How likely an item is to appear in motion.
            "movingItemProb" => moving_item_prob: f32 = 0.2, in CHANCE; Map tunable listed;
            /// How likely an item is to appear in disguise, so that pilots cannot see its kind.
            "randomItemProb" => random_item_prob: f32 = 0.0, in CHANCE; Map tunable listed;
            /// How likely a new item is to appear near an item concentrator (`%`).
            "itemConcentratorProb" => item_concentrator_prob: f32 = 1.0, in CHANCE; Map tunable listed;
            /// How far from an item concentrator its items appear, in blocks.
            "itemConcentratorRadius" | "itemConcentratorRange" => item_concentrator_radius: i32 = 10, in RANGE; Map tunable listed;
            /// Draw item concentrators.
            "itemConcentratorVisible" => item_concentrator_visible: bool = true; Map listed;
            /// Items can be picked up with the shield up.
            "shieldedItemPickup" | "shieldItem" => shielded_item_pickup: bool = false; Map tunable listed;
            /// How many missiles a pack holds.
            "maxMissilesPerPack" => max_missiles_per_pack: i32 = 4, in COUNT; Map tunable listed;
            /// How many mines a pack holds.
            "maxMinesPerPack" => max_mines_per_pack: i32 = 2, in COUNT; Map tunable listed;
            /// How likely a missile pack that nobody takes is to turn into live heat-seeking missiles.
            "rogueHeatProb" => rogue_heat_prob: f32 = 1.0, in CHANCE; Map tunable listed;
            /// How likely a mine pack that nobody takes is to become a live mine.
            "rogueMineProb" => rogue_mine_prob: f32 = 1.0, in CHANCE; Map tunable listed;
            /// How likely each item of a destroyed ship is to be left behind.
            "dropItemOnKillProb" => drop_item_on_kill_prob: f32 = 0.5, in CHANCE; Map tunable listed;
            /// How likely each mine and missile that a destroyed ship does not drop is to go off.
            "detonateItemOnKillProb" => detonate_item_on_kill_prob: f32 = 0.5, in CHANCE; Map tunable listed;
            /// How likely items are to be lost when ships collide.
            "destroyItemInCollisionProb" => destroy_item_in_collision_prob: f32 = 0.0, in CHANCE; Map tunable listed;
            /// Items that a pilot throws away are gone for good.
            "loseItemDestroys" => lose_item_destroys: bool = false; Map tunable listed;
            /// How many items for attack a ship can hold altogether.
            "maxOffensiveItems" => max_offensive_items: i32 = 100, in COUNT; Map tunable listed;
            /// How many items for defence a ship can hold altogether.
            "maxDefensiveItems" => max_defensive_items: i32 = 100, in COUNT; Map tunable listed;
        }
        "Item chances, for each block and second" {
            /// How likely energy packs are to appear.
            "itemEnergyPackProb" => item_energy_pack_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely extra tanks are to appear.
            "itemTankProb" => item_tank_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely ECMs are to appear.
            "itemECMProb" => item_ecm_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely layers of armor are to appear.
            "itemArmorProb" => item_armor_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely mines are to appear.
            "itemMineProb" => item_mine_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely missiles are to appear.
            "itemMissileProb" => item_missile_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely cloaking devices are to appear.
            "itemCloakProb" => item_cloak_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely sensors are to appear.
            "itemSensorProb" => item_sensor_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely wide-angle guns are to appear.
            "itemWideangleProb" => item_wideangle_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely rear guns are to appear.
            "itemRearshotProb" => item_rearshot_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely afterburners are to appear.
            "itemAfterburnerProb" => item_afterburner_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely transporters are to appear.
            "itemTransporterProb" => item_transporter_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely mirrors are to appear.
            "itemMirrorProb" => item_mirror_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely deflectors are to appear.
            "itemDeflectorProb" => item_deflector_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely hyperjumps are to appear.
            "itemHyperJumpProb" => item_hyper_jump_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely phasing devices are to appear.
            "itemPhasingProb" => item_phasing_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely lasers are to appear.
            "itemLaserProb" => item_laser_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely emergency thrusts are to appear.
            "itemEmergencyThrustProb" => item_emergency_thrust_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely tractor beams are to appear.
            "itemTractorBeamProb" => item_tractor_beam_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely autopilots are to appear.
            "itemAutopilotProb" => item_autopilot_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
            /// How likely emergency shields are to appear.
            "itemEmergencyShieldProb" => item_emergency_shield_prob: f32 = 1e-9, in CHANCE; Map tunable listed;
        }
        "What a ship starts with" {
            /// How much fuel a new ship has.
            "initialFuel" => initial_fuel: i32 = 1000, in COUNT; Map tunable listed;
            /// How many extra tanks a new ship has.
            "initialTanks" => initial_tanks: i32 = 0, in COUNT; Map tunable listed;
            /// How many ECMs a new ship has.
            "initialECMs" => initial_ecms: i32 = 0, in COUNT; Map tunable listed;
            /// How many layers of armor a new ship has.
            "initialArmor" | "initialArmors" => initial_armor: i32 = 0, in COUNT; Map tunable listed;
            /// How many mines a new ship has.
            "initialMines" => initial_mines: i32 = 0, in COUNT; Map tunable listed;
            /// How many missiles a new ship has.
            "initialMissiles" => initial_missiles: i32 = 0, in COUNT; Map tunable listed;
            /// How many cloaking devices a new ship has.
            "initialCloaks" => initial_cloaks: i32 = 0, in COUNT; Map tunable listed;
            /// How many sensors a new ship has.
            "initialSensors" => initial_sensors: i32 = 0, in COUNT; Map tunable listed;
            /// How many wide-angle guns a new ship has.
            "initialWideangles" => initial_wideangles: i32 = 0, in COUNT; Map tunable listed;
            /// How many rear guns a new ship has.
            "initialRearshots" => initial_rearshots: i32 = 0, in COUNT; Map tunable listed;
            /// How many afterburners a new ship has.
            "initialAfterburners" => initial_afterburners: i32 = 0, in COUNT; Map tunable listed;
            /// How many transporters a new ship has.
            "initialTransporters" => initial_transporters: i32 = 0, in COUNT; Map tunable listed;
            /// How many mirrors a new ship has.
            "initialMirrors" => initial_mirrors: i32 = 0, in COUNT; Map tunable listed;
            /// How many deflectors a new ship has.
            "initialDeflectors" => initial_deflectors: i32 = 0, in COUNT; Map tunable listed;
            /// How many hyperjumps a new ship has.
            "initialHyperJumps" => initial_hyper_jumps: i32 = 0, in COUNT; Map tunable listed;
            /// How many phasing devices a new ship has.
            "initialPhasings" => initial_phasings: i32 = 0, in COUNT; Map tunable listed;
            /// How many lasers a new ship has.
            "initialLasers" => initial_lasers: i32 = 0, in COUNT; Map tunable listed;
            /// How many emergency thrusts a new ship has.
            "initialEmergencyThrusts" => initial_emergency_thrusts: i32 = 0, in COUNT; Map tunable listed;
            /// How many tractor beams a new ship has.
            "initialTractorBeams" => initial_tractor_beams: i32 = 0, in COUNT; Map tunable listed;
            /// How many autopilots a new ship has.
            "initialAutopilots" => initial_autopilots: i32 = 0, in COUNT; Map tunable listed;
            /// How many emergency shields a new ship has.
            "initialEmergencyShields" => initial_emergency_shields: i32 = 0, in COUNT; Map tunable listed;
        }
        "What a cannon starts with" {
            /// How much fuel a new cannon has.
            "cannonInitialFuel" => cannon_initial_fuel: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many extra tanks a new cannon has.
            "cannonInitialTanks" => cannon_initial_tanks: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many ECMs a new cannon has.
            "cannonInitialECMs" => cannon_initial_ecms: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many layers of armor a new cannon has.
            "cannonInitialArmor" | "cannonInitialArmors" => cannon_initial_armor: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many mines a new cannon has.
            "cannonInitialMines" => cannon_initial_mines: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many missiles a new cannon has.
            "cannonInitialMissiles" => cannon_initial_missiles: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many cloaking devices a new cannon has.
            "cannonInitialCloaks" => cannon_initial_cloaks: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many sensors a new cannon has.
            "cannonInitialSensors" => cannon_initial_sensors: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many wide-angle guns a new cannon has.
            "cannonInitialWideangles" => cannon_initial_wideangles: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many rear guns a new cannon has.
            "cannonInitialRearshots" => cannon_initial_rearshots: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many afterburners a new cannon has.
            "cannonInitialAfterburners" => cannon_initial_afterburners: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many transporters a new cannon has.
            "cannonInitialTransporters" => cannon_initial_transporters: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many mirrors a new cannon has.
            "cannonInitialMirrors" => cannon_initial_mirrors: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many deflectors a new cannon has.
            "cannonInitialDeflectors" => cannon_initial_deflectors: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many hyperjumps a new cannon has.
            "cannonInitialHyperJumps" => cannon_initial_hyper_jumps: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many phasing devices a new cannon has.
            "cannonInitialPhasings" => cannon_initial_phasings: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many lasers a new cannon has.
            "cannonInitialLasers" => cannon_initial_lasers: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many emergency thrusts a new cannon has.
            "cannonInitialEmergencyThrusts" => cannon_initial_emergency_thrusts: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many tractor beams a new cannon has.
            "cannonInitialTractorBeams" => cannon_initial_tractor_beams: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many autopilots a new cannon has.
            "cannonInitialAutopilots" => cannon_initial_autopilots: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
            /// How many emergency shields a new cannon has.
            "cannonInitialEmergencyShields" => cannon_initial_emergency_shields: i32 = 0, in COUNT; Map tunable listed, only on Polygons;
        }
        "What a ship can hold" {
            /// How much fuel a ship can hold.
            "maxFuel" => max_fuel: i32 = 10000, in COUNT; Map tunable listed;
            /// How many extra tanks a ship can hold.
            "maxTanks" => max_tanks: i32 = 8, in COUNT; Map tunable listed;
            /// How many ECMs a ship can hold.
            "maxECMs" => max_ecms: i32 = 10, in COUNT; Map tunable listed;
            /// How many layers of armor a ship can hold.
            "maxArmor" | "maxArmors" => max_armor: i32 = 10, in COUNT; Map tunable listed;
            /// How many mines a ship can hold.
            "maxMines" => max_mines: i32 = 10, in COUNT; Map tunable listed;
            /// How many missiles a ship can hold.
            "maxMissiles" => max_missiles: i32 = 10, in COUNT; Map tunable listed;
            /// How many cloaking devices a ship can hold.
            "maxCloaks" => max_cloaks: i32 = 10, in COUNT; Map tunable listed;
            /// How many sensors a ship can hold.
            "maxSensors" => max_sensors: i32 = 10, in COUNT; Map tunable listed;
            /// How many wide-angle guns a ship can hold.
            "maxWideangles" => max_wideangles: i32 = 10, in COUNT; Map tunable listed;
            /// How many rear guns a ship can hold.
            "maxRearshots" => max_rearshots: i32 = 10, in COUNT; Map tunable listed;
            /// How many afterburners a ship can hold.
            "maxAfterburners" => max_afterburners: i32 = 10, in COUNT; Map tunable listed;
            /// How many transporters a ship can hold.
            "maxTransporters" => max_transporters: i32 = 10, in COUNT; Map tunable listed;
            /// How many mirrors a ship can hold.
            "maxMirrors" => max_mirrors: i32 = 10, in COUNT; Map tunable listed;
            /// How many deflectors a ship can hold.
            "maxDeflectors" => max_deflectors: i32 = 10, in COUNT; Map tunable listed;
            /// How many hyperjumps a ship can hold.
            "maxHyperJumps" => max_hyper_jumps: i32 = 10, in COUNT; Map tunable listed;
            /// How many phasing devices a ship can hold.
            "maxPhasings" => max_phasings: i32 = 10, in COUNT; Map tunable listed;
            /// How many lasers a ship can hold.
            "maxLasers" => max_lasers: i32 = 5, in COUNT; Map tunable listed;
            /// How many emergency thrusts a ship can hold.
            "maxEmergencyThrusts" => max_emergency_thrusts: i32 = 10, in COUNT; Map tunable listed;
            /// How many tractor beams a ship can hold.
            "maxTractorBeams" => max_tractor_beams: i32 = 4, in COUNT; Map tunable listed;
            /// How many autopilots a ship can hold.
            "maxAutopilots" => max_autopilots: i32 = 10, in COUNT; Map tunable listed;
            /// How many emergency shields a ship can hold.
            "maxEmergencyShields" => max_emergency_shields: i32 = 10, in COUNT; Map tunable listed;
        }
    }

    /// How a server is run. A map has no say in it.
    Host {
        "Files" {
            /// The map to play: a file, or the name of a map in mapFolder or of a built-in one.
            "mapFileName" | "map" => map_file_name: String = String::new(); Defaults;
            /// A folder of maps that `-map`, `/map` and mapRotation can name, beside the built-in ones.
            "mapFolder" => map_folder: String = String::new(); Defaults;
            /// Maps to play in turn, with commas between them. Each lasts until its game is over,
            /// as gameDuration or roundsToPlay decides.
            "mapRotation" => map_rotation: String = String::new(); Defaults listed;
            /// A file of options that apply wherever the map and the command line say nothing.
            "defaultsFileName" | "defaults" => defaults_file_name: String = String::new(); CommandLine;
            /// Start from the stock defaults, which are the rules of an installed XPilot 4.5.5.
            /// Without them, an option that nothing sets has its built-in value.
            "stockDefaults" => stock_defaults: bool = true; Defaults;
            /// A file that sets `password`, `joinPassword` or both, to keep them off the command line.
            "passwordFileName" => password_file_name: String = String::new(); Defaults;
            /// The file that keeps operators' bans, if not `bans` in the config folder.
            "banFileName" => ban_file_name: String = String::new(); Defaults;
            /// The file that keeps ratings, totals and lap records. Without it there are no rankings.
            "rankingsFileName" | "rankings" => rankings_file_name: String = String::new(); Defaults;
            /// A file with the token that a reader of `/metrics` must send. Without it nobody may.
            "metricsTokenFileName" => metrics_token_file_name: String = String::new(); Defaults;
            /// A text file to greet pilots with.
            "motdFileName" | "motd" => motd_file_name: String = String::new(); Defaults;
            /// A file that lists the robots and their ships.
            "robotFile" => robot_file: String = String::new(); Defaults;
            /// A file to which pilots' messages for the host are added.
            "adminMessageFileName" | "adminMessage" => admin_message_file_name: String = String::new(); Defaults;
            /// How many bytes that file may grow to.
            "adminMessageFileSizeLimit" | "adminMessageLimit" => admin_message_file_size_limit: i32 = 20202, in 0..=i32::MAX; Defaults;
            /// Record the game in this file, for `xp-replay`. It must not exist yet.
            "recordFile" => record_file: String = String::new(); CommandLine;
        }
        "Hosting" {
            /// The server's UDP port; 0 for any free one.
            "contactPort" | "port" => contact_port: i32 = 15345, in PORT; Defaults listed;
            /// Listen on this address only.
            "serverHost" => server_host: String = String::new(); Defaults;
            /// Serve the game to browsers on this TCP port; 0 for any free one, and -1 for none.
            "webPort" => web_port: i32 = -1, in -1..=65535; Defaults;
            /// The address at which webPort listens, if not that of serverHost.
            "webHost" => web_host: String = String::new(); Defaults;
            /// Addresses or networks of the proxies whose X-Forwarded-For and X-Forwarded-Host count,
            /// with commas between them.
            "trustedProxy" => trusted_proxy: String = String::new(); Defaults;
            /// Pilots who know it can become operators.
            "password" => password: String = String::new(); PasswordFile tunable, affects Password;
            /// Makes the game private: only those who know it can play or watch.
            "joinPassword" => join_password: String = String::new(); PasswordFile tunable;
            /// Addresses that may not join, as `address` or `address/mask`.
            "denyHosts" => deny_hosts: String = String::new(); Defaults tunable, affects DeniedHosts;
            /// How many pilots may join from the same address.
            "maxClientsPerIP" | "maxPerIP" => max_clients_per_ip: i32 = 32, in COUNT; Defaults tunable listed;
            /// How many may watch without playing; 0 for nobody. The map must have `allowViewing` on.
            "maxSpectators" => max_spectators: i32 = 200, in COUNT; Defaults tunable listed;
            /// Refuse ships that would trouble an original server.
            "strictShipShapes" => strict_ship_shapes: bool = false; Defaults tunable listed;
            /// Makes the game's chance events repeatable. Without it every game is different.
            "seed" => seed: Option<u64> = None; Defaults;
            /// Keep the game going while no person is in it.
            "idleRun" | "rawMode" => idle_run: bool = false; Defaults tunable listed;
            /// Keep the server up when the last person has left.
            "noQuit" => no_quit: bool = true; Defaults tunable listed;
            /// Mention robots in the log when they come and go.
            "logRobots" => log_robots: bool = true; Defaults tunable listed;
            /// Write the log as one JSON object on each line.
            "logJson" => log_json: bool = false; Defaults;
            /// Disregard a client's wish for 20 frames a second, which old clients send unasked.
            "ignore20MaxFPS" => ignore_20_max_fps: bool = true; Defaults tunable listed;
            /// List the game in public, on the server that metaServer names.
            "reportToMetaServer" | "reportMeta" => report_to_meta_server: bool = false; Defaults listed;
            /// Where to list the game, as `host` or `host:port`.
            "metaServer" => meta_server: String = String::new(); Defaults;
            /// The name or address by which that list gives this server, if not serverHost.
            "publicHost" => public_host: String = String::new(); Defaults listed;
        }
        "Kept for old scripts" {
            /// Look for a host called xpilot in the domain, to use as the name.
            "searchDomainForXPilot" => search_domain_for_xpilot: bool = false; Defaults listed, no effect: "this server never looks for another name for itself";
            /// A file for high scores.
            "scoreTableFileName" | "scoretable" => score_table_file_name: String = String::new(); Defaults, no effect: "no scores are stored, as in XPilot 4.5.5";
            /// Lock the server in memory.
            "pLockServer" => p_lock_server: bool = false; Defaults tunable listed, no effect: "the server is small enough to stay in memory unasked";
            /// How often a second to check the clock.
            "timerResolution" => timer_resolution: i32 = 0, in COUNT; Defaults listed, no effect: "each tick is timed exactly";
            /// The lowest port for pilots.
            "clientPortStart" => client_port_start: i32 = 0, in PORT; Defaults tunable listed, no effect: "all traffic uses contactPort";
            /// The highest port for pilots.
            "clientPortEnd" => client_port_end: i32 = 0, in PORT; Defaults tunable listed, no effect: "all traffic uses contactPort";
        }
    }
}
