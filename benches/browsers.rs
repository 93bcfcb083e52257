//! What browsers cost: bytes for each, and the CPU time of `xpilots`. It reads Linux's `/proc`.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/web/visitor.rs"]
mod visitor;

use std::fs;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde_json::json;
use visitor::{Site, Visitor, ask, get, metric};

const WARM_UP: Duration = Duration::from_secs(5);
const MEASURED: Duration = Duration::from_secs(30);

fn main() {
    first_load();
    let citadel = ["-map", "citadel", "-robots", "8", "-minRobots", "8"];
    let folder = tempfile::tempdir().expect("a folder");
    let map = folder.path().join("crowd.xp");
    fs::write(&map, crowded_map()).expect("a file");
    let crowd = ["-map", map.to_str().expect("a plain path"), "-robots", "0"];
    for steps in [1, 4] {
        game("Citadel, 2 flying, 2 watching", &citadel, steps, [2, 2]);
        game("Citadel, 2 flying, 100 watching", &citadel, steps, [2, 100]);
        game("160 x 120 blocks, 50 flying", &crowd, steps, [50, 0]);
    }
}

/// All that the page fetches, but for the map's picture, with the headers.
fn first_load() {
    let site = Site::start(&[]);
    let size = |path: &str| {
        let packed = "Accept-Encoding: gzip\r\n\r\n";
        let answer = ask(site.address, &format!("GET /{path}"), "localhost", packed);
        assert!(answer.starts_with(b"HTTP/1.1 200"), "{path}");
        answer.len() as f64 / 1000.0
    };
    let files = fs::read_dir("crates/web/page").expect("the page").flatten();
    let files = files.map(|file| file.file_name().to_string_lossy().into_owned());
    // No browser loads the file of types.
    let files = files.filter(|file| file != "messages.js");
    let files = files.chain(["title.svg", "gallery.json", "status.json"].map(String::from));
    let page: f64 = files.map(|file| size(&file)).sum();
    println!(
        "first load: {page:.0} kB, of which the font {:.0}",
        size("hack.woff2")
    );

    let sounds = (0..).map(|number| format!("sounds/{number}.pcm"));
    let exists = |path: &String| get(site.address, &format!("/{path}")).starts_with("HTTP/1.1 200");
    let sounds: f64 = sounds.take_while(exists).map(|path| size(&path)).sum();
    println!("sounds, fetched in the background once playing: {sounds:.0} kB");
}

/// 64 bases, each on a ledge.
fn crowded_map() -> String {
    let block = |x: usize, y: usize| match (x % 20, y % 15) {
        (10, 9) => '_',
        (12, 10) => '#',
        (7..=13, 10) => 'x',
        _ => ' ',
    };
    let row = |y| (0..160).map(move |x| block(x, y)).chain(['\n']);
    let grid: String = (0..120).flat_map(row).collect();
    format!("mapWidth: 160\nmapHeight: 120\nedgeWrap: yes\nmapData: \\multiline: end\n{grid}end\n")
}

fn game(title: &str, flags: &[&str], steps: u64, [flying, watching]: [usize; 2]) {
    let usual = format!("-trustedProxy 127.0.0.1 -allowViewing -stepsPerTick {steps}");
    let site = Site::start(&[flags, &Vec::from_iter(usual.split(' '))].concat());
    let (counting, address) = (AtomicBool::new(false), site.address);
    thread::scope(|scope| {
        let browsers = (0..flying + watching).map(|number| {
            thread::sleep(Duration::from_millis(200));
            let counting = &counting;
            scope.spawn(move || browse(address, number, number >= flying, steps, counting))
        });
        let browsers: Vec<_> = browsers.collect();
        thread::sleep(WARM_UP);
        let [people, robots] = ["people", "robots"].map(|name| metric(address, name));

        let (before, began) = (cpu_seconds(&site), Instant::now());
        counting.store(true, Ordering::Relaxed);
        thread::sleep(MEASURED);
        counting.store(false, Ordering::Relaxed);
        let (after, seconds) = (cpu_seconds(&site), began.elapsed().as_secs_f64());

        let counts = browsers.into_iter().map(|it| it.join().expect("it plays"));
        let (bytes, frames): (Vec<_>, Vec<_>) = counts.unzip();
        assert!(
            people == flying as f64 && !frames.contains(&0.0),
            "some had not joined in time"
        );
        let mean = |all: &[f64]| all.iter().sum::<f64>() / all.len() as f64 / seconds;
        let most = bytes.iter().copied().fold(0.0, f64::max) / seconds;
        let [gateway, spectators, server] =
            [0, 1, 2].map(|n| 100.0 * (after[n] - before[n]) / seconds);
        println!(
            "{title}, {robots} robots, {steps} steps a tick: {:.1} kB/s each, {:.1} for the busiest, {:.1} frames/s; \
             of a core, the gateway {gateway:.1}%, its spectators {spectators:.1}% and the server {server:.1}%",
            mean(&bytes) / 1000.0,
            most / 1000.0,
            mean(&frames),
        );
    });
}

/// Holds down fire, and thrusts and turns at random. Gives the bytes and the frames that it counted.
fn browse(
    site: SocketAddr,
    number: usize,
    watch: bool,
    steps: u64,
    counting: &AtomicBool,
) -> (f64, f64) {
    let (from, name) = (format!("192.0.2.{number}"), format!("Web {number}"));
    let mut visitor = Visitor::join(site, &from, &name, watch);
    let (mut random, mut start) = (Pcg32::new(number as u64, 1), None);
    loop {
        let news = visitor.next().expect("the game goes on");
        let now = (visitor.bytes as f64, visitor.frames as f64);
        match (counting.load(Ordering::Relaxed), start) {
            (true, None) => start = Some(now),
            (false, Some(start)) => return (now.0 - start.0, now.1 - start.1),
            _ => {}
        }
        // It acts once a tick at any pace, and the page reports its frames about as often.
        if !news.is_null() || !visitor.frames.is_multiple_of(steps.min(2)) {
            continue;
        }
        visitor.acknowledge();
        let keys = ["Enter", "ArrowUp", "ArrowLeft", "ArrowRight"];
        if let Some(key) = keys.get(random.next_u32() as usize % 12).filter(|_| !watch) {
            let is_down = *key == "Enter" || random.next_u32().is_multiple_of(2);
            let kind = if is_down { "press" } else { "release" };
            visitor.send(json!({ "type": kind, "key": key, "input": visitor.frames }));
        }
    }
}

/// Of the gateway's own thread, of its thread for spectators, and of all the others.
fn cpu_seconds(site: &Site) -> [f64; 3] {
    let mut seconds = [0.0; 3];
    let threads = fs::read_dir(format!("/proc/{}/task", site.server.id())).expect("Linux");
    for thread in threads.flatten() {
        let read = |file| fs::read_to_string(thread.path().join(file)).unwrap_or_default();
        let nanoseconds = read("schedstat").split(' ').next().map(str::parse::<f64>);
        let nanoseconds = nanoseconds.and_then(Result::ok).expect("the kernel counts");
        let name = read("comm");
        let known = ["gateway\n", "spectators\n"]
            .iter()
            .position(|&it| it == name);
        seconds[known.unwrap_or(2)] += nanoseconds / 1e9;
    }
    seconds
}
