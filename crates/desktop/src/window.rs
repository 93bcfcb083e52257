//! The event loop. It is our own, since egui's key events lose what a pilot needs: which Enter it
//! was, or that Control and C are two keys.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::ViewportBuilder;
use eframe::{EframeWinitApplication, NativeOptions, UserEvent};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use crate::devices::InputDevices;
use crate::screens::Screens;
use crate::speaker::Speaker;
use crate::{Error, Opening, Services, Startup, Stop, stop};

/// Filled once there is a window, so that no game is joined that nobody can see.
type SharedScreens = Rc<RefCell<Option<Screens>>>;

/// Opens the window, and returns when the pilot quits or `stop` is filled.
/// Call it on the main thread.
///
/// # Errors
/// No window could be opened, or the game ended by no wish of the pilot's.
pub fn run(
    opening: Opening,
    startup: Startup,
    services: Arc<dyn Services>,
    stop: Stop,
) -> Result<(), Error> {
    #[cfg(target_os = "linux")]
    crate::error::check_system()?;
    let event_loop = EventLoop::<UserEvent>::with_user_event()
        .build()
        .map_err(|cause| Error::from_start(&cause.to_string()))?;

    let (shared, devices) = (SharedScreens::default(), InputDevices::open(&event_loop));
    let eframe = eframe::create_native(
        "XPilot",
        options(&startup),
        Box::new(|creation| {
            stop::close_on(stop, &creation.egui_ctx)?;
            let mut screens = Screens::new(opening, startup, services, &creation.egui_ctx);
            screens.refresh = refresh(creation);
            screens.speaker = Some(Speaker::open());
            shared.replace(Some(screens));
            Ok(Box::new(App(shared.clone())))
        }),
        &event_loop,
    );
    let in_loop = shared.clone();
    event_loop
        .run_app(&mut Events(eframe, in_loop, stop, devices))
        .map_err(|cause| Error::Window(cause.to_string()))?;
    // eframe only logs its failure to start OpenGL, and then never asks for the app.
    shared.take().ok_or(Error::OpenGl)?.leave()
}

/// The time between two of the fastest display's frames.
fn refresh(creation: &eframe::CreationContext) -> Duration {
    let window = creation.winit_window().into_iter();
    let millihertz = window
        .flat_map(|window| window.available_monitors())
        .filter_map(|monitor| monitor.refresh_rate_millihertz())
        .fold(60_000, u32::max);
    Duration::from_secs(1000) / millihertz
}

fn options(startup: &Startup) -> NativeOptions {
    let display = startup.settings.display;
    let size = display.geometry.size.map(|size| size.as_vec2().to_array());
    let mut viewport = ViewportBuilder::default()
        .with_app_id("xpilot")
        .with_inner_size(size.unwrap_or([1280.0, 768.0]))
        .with_fullscreen(display.full_screen)
        .with_min_inner_size([320.0, 240.0]);
    if let Some(position) = display.geometry.position {
        viewport = viewport.with_position(position.as_vec2().to_array());
    }
    NativeOptions {
        viewport,
        dithering: false,
        ..NativeOptions::default()
    }
}

struct App(SharedScreens);

impl eframe::App for App {
    /// This runs even while the window is hidden.
    fn logic(&mut self, _: &eframe::egui::Context, _: &mut eframe::Frame) {
        if let Some(screens) = &mut *self.0.borrow_mut() {
            screens.follow();
        }
    }

    fn ui(&mut self, ui: &mut eframe::egui::Ui, _: &mut eframe::Frame) {
        if let Some(screens) = &mut *self.0.borrow_mut() {
            screens.show(ui);
        }
    }

    fn clear_color(&self, _: &eframe::egui::Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}

/// Gives the screens the first look at each event, and eframe the rest.
struct Events<'a>(
    EframeWinitApplication<'a>,
    SharedScreens,
    Stop,
    InputDevices,
);

impl ApplicationHandler<UserEvent> for Events<'_> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let offer = |screens: &mut Screens| self.3.window_event(&event, screens);
        if !self.1.borrow_mut().as_mut().is_some_and(offer) {
            self.0.window_event(event_loop, id, event);
        }
    }

    fn device_event(&mut self, event_loop: &ActiveEventLoop, id: DeviceId, event: DeviceEvent) {
        if let Some(screens) = &mut *self.1.borrow_mut() {
            self.3.device_event(&event, screens);
        }
        self.0.device_event(event_loop, id, event);
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.resumed(event_loop);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.0.new_events(event_loop, cause);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        self.0.user_event(event_loop, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        // An editor would answer the request to close with a dialog.
        if self.2.get().is_some() {
            event_loop.exit();
        }
        self.0.about_to_wait(event_loop);
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.0.suspended(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.0.exiting(event_loop);
    }
}
