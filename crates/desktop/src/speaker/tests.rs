//! The speaker, on a PulseAudio server that each test starts for itself.

use std::process::{Child, Command, Stdio};
use std::time::Instant;
use std::{fs, path::PathBuf};

use super::*;

struct SoundServer {
    folder: PathBuf,
    process: Option<Child>,
}

impl SoundServer {
    /// It does not run yet.
    fn new(name: &str) -> Self {
        let folder = std::env::temp_dir().join(format!("xpilot-{name}-{}", std::process::id()));
        fs::create_dir(&folder).unwrap();
        Self {
            folder,
            process: None,
        }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("HOME", &self.folder)
            .env("XDG_RUNTIME_DIR", &self.folder);
        command.env("PULSE_SERVER", self.folder.join("socket"));
        command.stderr(Stdio::null());
        command
    }

    fn start(&mut self) {
        let socket = self.folder.join("socket");
        let door = format!(
            "module-native-protocol-unix auth-anonymous=1 socket={}",
            socket.display()
        );
        let mut command = self.command("pulseaudio");
        command.args(["-n", "--exit-idle-time=-1", "--use-pid-file=no"]);
        for module in ["module-stream-restore", "module-null-sink", &door] {
            command.args(["-L", module]);
        }
        self.process = Some(command.spawn().unwrap());
    }

    fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().unwrap();
            process.wait().unwrap();
        }
    }

    fn pactl(&self, words: &str) -> String {
        let output = self.command("pactl").args(words.split(' ')).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }

    fn speaker(&self) -> Speaker {
        let socket = self.folder.join("socket");
        Speaker::start(move |feed| pulse::play_at(&socket, feed))
    }

    /// Waits until there is one, and gives its number.
    fn stream(&self) -> String {
        let list = || self.pactl("list short sink-inputs");
        wait_for("a stream", || !list().is_empty());
        list().split('\t').next().unwrap().to_owned()
    }
}

impl Drop for SoundServer {
    fn drop(&mut self) {
        self.stop();
        let _ = fs::remove_dir_all(&self.folder);
    }
}

fn wait_for(what: &str, is_done: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_done() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
#[ignore = "needs pulseaudio and pactl"]
fn the_system_mixer_s_volume_is_kept_for_the_next_game() {
    let mut server = SoundServer::new("volume");
    server.start();
    let speaker = server.speaker();
    server.pactl(&format!("set-sink-input-volume {} 30%", server.stream()));
    drop(speaker);
    wait_for("silence", || {
        server.pactl("list short sink-inputs").is_empty()
    });

    let _speaker = server.speaker();
    server.stream();
    let stream = server.pactl("list sink-inputs");
    assert!(
        stream.contains(" 30% ") && stream.contains("Mute: no"),
        "{stream}"
    );
}

#[test]
#[ignore = "needs pulseaudio and pactl"]
fn sound_comes_back_and_meanwhile_the_cause_is_known() {
    let mut server = SoundServer::new("return");
    let speaker = server.speaker();
    let complains = |words| {
        wait_for(words, || {
            speaker.fault().is_some_and(|it| it.contains(words))
        })
    };
    let plays = |server: &SoundServer| {
        server.stream();
        wait_for("the fault to go", || speaker.fault().is_none());
    };
    for _ in 0..2 {
        server.stop();
        complains("PulseAudio or PipeWire");
        server.start();
        plays(&server);
    }
    // This is what unplugging the only headset does.
    server.pactl("unload-module module-null-sink");
    complains("no output device");
    server.pactl("load-module module-null-sink");
    plays(&server);
}
