//! How soon and how truly the window shows a flight over a poor link.

use crate::measure::{dogfight, fly, open_space, spread};
use crate::rig::Network;

const SECONDS: u64 = 200;
const SEEDS: [u64; 3] = [1, 2, 3];

pub(crate) fn run() {
    println!("prediction: the median, the 99th percentile and the greatest");
    for steps in ["4", "1"] {
        let mut lists = [const { Vec::new() }; 5];
        let (mut lost, mut taps, mut bytes) = (0, 0, [0; 2]);
        for seed in SEEDS {
            let mut alone = open_space(steps, Network::POOR, seed);
            let presses = fly(&mut alone, SECONDS, seed);
            let [missed, made] = alone.lost_taps(&presses);
            (lost, taps) = (lost + missed, taps + made);

            let mut fight = dogfight(steps, Network::POOR, seed);
            fly(&mut fight, SECONDS, seed);
            bytes = [0, 1].map(|way| bytes[way] + fight.bytes[way]);
            let [errors, jumps] = fight.others_errors_and_jumps();
            let waits = alone.pictures_until_effect(&presses);
            let found = [waits, alone.own_errors(), fight.own_errors(), errors, jumps];
            (lists.iter_mut().zip(found)).for_each(|(list, more)| list.extend(more));
        }
        let [up, down] = bytes.map(|it| it as f32 / (1000 * SECONDS * SEEDS.len() as u64) as f32);
        println!(
            "  {steps} steps a tick: {lost} of {taps} taps lost; {up:.1} kB/s up, {down:.1} down"
        );
        let names = [
            "pictures from a key to its effect",
            "own ship in free flight, px off",
            "own ship in a fight, px off",
            "others' ships, px off",
            "others' ships, px of jump",
        ];
        for (name, list) in names.into_iter().zip(lists) {
            let (count, [median, high, most]) = (list.len(), spread(list));
            println!("    {name:34} {median:6.2} {high:6.2} {most:6.2}  ({count} samples)");
        }
    }
}
