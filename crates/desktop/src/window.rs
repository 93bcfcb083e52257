//! The event loop. It is our own, since egui's key events lose what a pilot needs: which Enter it
//! was, or that Control and C are two keys.

use std::cell::RefCell;
use std::rc::Rc;

use eframe::egui::ViewportBuilder;
use eframe::{EframeWinitApplication, NativeOptions, UserEvent};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::WindowId;

use crate::screens::Screens;
use crate::{Error, Launch, Opening, Studio, keyboard};

/// Filled once there is a window, so that no game is joined that nobody can see.
type Seat = Rc<RefCell<Option<Screens>>>;

/// Opens the window, and returns when the pilot quits. Call it on the main thread.
///
/// # Errors
/// No window could be opened, or the game ended by no wish of the pilot's.
pub fn run(opening: Opening, launch: Launch, studio: Box<dyn Studio>) -> Result<(), Error> {
    #[cfg(target_os = "linux")]
    crate::error::check_system()?;
    let event_loop = EventLoop::<UserEvent>::with_user_event()
        .build()
        .map_err(|cause| Error::from_start(&cause.to_string()))?;

    let seat = Seat::default();
    let eframe = eframe::create_native(
        "XPilot",
        options(&launch),
        Box::new(|creation| {
            seat.replace(Some(Screens::new(opening, launch, studio, creation)));
            Ok(Box::new(Seated(seat.clone())))
        }),
        &event_loop,
    );
    let seat_in_loop = seat.clone();
    event_loop
        .run_app(&mut Events(eframe, seat_in_loop))
        .map_err(|cause| Error::Window(cause.to_string()))?;
    // eframe only logs its failure to start OpenGL, and then never asks for the app.
    seat.take().ok_or(Error::OpenGl)?.leave()
}

fn options(launch: &Launch) -> NativeOptions {
    let mut viewport = ViewportBuilder::default()
        .with_app_id("xpilot")
        .with_inner_size(launch.size.as_vec2().to_array())
        .with_min_inner_size([320.0, 240.0]);
    if let Some(position) = launch.position {
        viewport = viewport.with_position(position.as_vec2().to_array());
    }
    NativeOptions {
        viewport,
        dithering: false,
        ..NativeOptions::default()
    }
}

struct Seated(Seat);

impl eframe::App for Seated {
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

/// Gives the cockpit the first look at each event, and eframe the rest.
struct Events<'a>(EframeWinitApplication<'a>, Seat);

impl Events<'_> {
    /// Whether the event is the cockpit's alone.
    fn offer(&self, event: &WindowEvent) -> bool {
        let Some(screens) = &mut *self.1.borrow_mut() else {
            return false;
        };
        // The key that starts a test flight ends it, and must not do either again by being held.
        if let WindowEvent::KeyboardInput {
            event,
            is_synthetic: false,
            ..
        } = event
            && event.logical_key == Key::Named(NamedKey::F5)
            && event.state.is_pressed()
            && (event.repeat || screens.end_test_flight())
        {
            return true;
        }
        let Some(cockpit) = screens.cockpit() else {
            return false;
        };
        match event {
            WindowEvent::KeyboardInput {
                event,
                is_synthetic,
                ..
            } => match keyboard::keysym(event) {
                Some(key) if !event.state.is_pressed() => cockpit.release(key),
                // A synthetic press is of a key that was down before the window had the focus.
                Some(key) if !event.repeat && !is_synthetic => return cockpit.press(key),
                _ => return event.state.is_pressed() && cockpit.has_the_keys(),
            },
            WindowEvent::MouseInput { state, button, .. } => match keyboard::button(*button) {
                Some(button) if !state.is_pressed() => cockpit.release(button),
                Some(button) if cockpit.is_steering() => return cockpit.press(button),
                _ => {}
            },
            WindowEvent::Focused(focused) => cockpit.set_focused(*focused),
            _ => {}
        }
        false
    }
}

impl ApplicationHandler<UserEvent> for Events<'_> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        if !self.offer(&event) {
            self.0.window_event(event_loop, id, event);
        }
    }

    fn device_event(&mut self, event_loop: &ActiveEventLoop, id: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, _) } = event
            && let Some(cockpit) = self.1.borrow_mut().as_mut().and_then(Screens::cockpit)
        {
            cockpit.move_pointer(x);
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
        self.0.about_to_wait(event_loop);
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.0.suspended(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.0.exiting(event_loop);
    }
}
