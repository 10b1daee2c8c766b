//! One frame of a fragment entry: what it is drawn from, and its drawing on the CPU.

mod inputs;
mod triangle;

use serde::Serialize;
use typeshade_analysis::Analysis;
use typeshade_analysis::effects::Special;
use typeshade_analysis::scene::Scene;
use typeshade_ir::value::Value;
use typeshade_ir::{BuiltinClass, GlobalId, Literal, Module, OrderedMap};

pub use self::inputs::{Binding, Control, Preview, preview};
use self::triangle::{Triangle, Vertex};
use super::call::{constant, find, usage};
use super::{Request, RunError, Tier};
use crate::interpret::{Interpreter, Limits, Mode, Team};

/// What every WebGPU device can draw to.
const MOST_PIXELS_ACROSS: u32 = 8192;

/// As on a canvas, a frame is opaque, and black where nothing is drawn.
pub struct Picture {
    pub size: [u32; 2],
    /// Red, green, blue and alpha, row by row from the top.
    pub pixels: Vec<u8>,
    pub tier: Tier,
    /// Why WebGPU did not draw it.
    pub passed_over: Option<String>,
}

impl Picture {
    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        writer.finish()?;
        Ok(bytes)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topology {
    TriangleList,
    TriangleStrip,
}

pub struct Frame<'a> {
    pub analysis: &'a Analysis,
    pub scene: Scene<'a>,
    pub size: [u32; 2],
    pub bindings: OrderedMap<GlobalId, Value>,
    pub constants: Vec<(GlobalId, Literal)>,
    limits: Limits,
}

impl<'a> Frame<'a> {
    pub fn new(analysis: &'a Analysis, request: &Request, size: [u32; 2]) -> Result<Self, RunError> {
        let name = &request.export;
        let entry = analysis.module.entry(find(analysis, name)?.0).ok_or("it is no fragment entry");
        let scene = entry.and_then(|entry| Scene::of(analysis, entry));
        let scene = scene.map_err(|reason| usage(format!("`{name}` cannot be drawn: {reason}")))?;
        if !size.iter().all(|extent| (1..=MOST_PIXELS_ACROSS).contains(extent)) {
            return Err(usage(format!("the width and the height must be from 1 to {MOST_PIXELS_ACROSS}")));
        }
        let constants = request.constants.iter().map(|(name, given)| constant(analysis, name, given));
        let (bindings, constants) =
            (inputs::read(analysis, scene, request, size)?, constants.collect::<Result<_, _>>()?);
        Ok(Self {
            analysis,
            scene,
            size,
            bindings,
            constants,
            limits: Limits { steps: request.step_limit, cancel: None },
        })
    }

    pub(super) fn interpreter(&self, module: &'a Module, limits: Limits, mode: Mode<'a>) -> Interpreter<'a> {
        let mut interpreter = Interpreter::new(module, limits).with_mode(Mode { draws: true, ..mode });
        self.constants.iter().for_each(|&(id, value)| interpreter.bind(id, value.into()));
        self.bindings.iter().for_each(|(&id, value)| interpreter.bind(id, value.clone()));
        interpreter
    }

    /// How many vertices to draw, and how. A vertex entry does not say, so this takes the first of one triangle, two
    /// triangles and a strip of two that covers the frame. If none does, it takes one triangle.
    pub fn geometry(&self) -> Result<(u32, Topology), RunError> {
        let [right, bottom] = self.size.map(|extent| extent - 1);
        let (middle, centre) = (bottom / 2, right / 2);
        let probes = [
            [0, 0],
            [right, 0],
            [0, bottom],
            [right, bottom],
            [centre, 0],
            [centre, bottom],
            [0, middle],
            [right, middle],
        ];
        for geometry in [(3, Topology::TriangleList), (6, Topology::TriangleList), (4, Topology::TriangleStrip)] {
            let triangles = self.triangles_of(geometry)?;
            if probes.into_iter().all(|pixel| triangles.iter().any(|triangle| triangle.covers(pixel))) {
                return Ok(geometry);
            }
        }
        Ok((3, Topology::TriangleList))
    }

    pub(super) fn triangles(&self) -> Result<Vec<Triangle>, RunError> {
        self.triangles_of(self.geometry()?)
    }

    fn triangles_of(&self, (count, topology): (u32, Topology)) -> Result<Vec<Triangle>, RunError> {
        let Some(entry) = self.scene.vertex else { return Ok(vec![Triangle::covering(self.size)]) };
        let mut interpreter = self.interpreter(&self.analysis.module, self.limits.clone(), Mode::default());
        let mut vertices = Vec::new();
        for index in 0..count {
            let arguments = triangle::arguments(entry, |_| index.into());
            let mut team = interpreter.stage(entry, vec![([index, 0, 0], arguments)])?;
            interpreter.finish(&mut team)?;
            vertices.push(Vertex::new(entry, team.members[0].result().unwrap_or(&Value::Void), self.size));
        }
        let corners: &[[usize; 3]] = match (count, topology) {
            (_, Topology::TriangleStrip) => &[[0, 1, 2], [1, 3, 2]],
            (6, _) => &[[0, 1, 2], [3, 4, 5]],
            _ => &[[0, 1, 2]],
        };
        Ok(corners.iter().map(|corners| Triangle(corners.map(|at| vertices[at].clone()))).collect())
    }

    fn has_derivatives(&self) -> bool {
        let is_derivative = |it: Special| it.is_class(BuiltinClass::Derivative);
        self.analysis.effects[self.scene.fragment.function].reaches(is_derivative).is_some()
    }

    /// The invocation of a pixel, and where derivatives need them, those of its quad.
    pub(super) fn pixels(
        &self,
        interpreter: &mut Interpreter<'a>,
        triangle: &Triangle,
        [x, y]: [u32; 2],
    ) -> Result<Team<'a>, RunError> {
        let quad = [[x & !1, y & !1], [x | 1, y & !1], [x & !1, y | 1], [x | 1, y | 1]];
        let pixels = if self.has_derivatives() { &quad[..] } else { &[[x, y]] };
        let inputs = pixels.iter().map(|&[x, y]| ([x, y, 0], triangle.arguments(self.scene.fragment, [x, y])));
        Ok(interpreter.stage(self.scene.fragment, inputs.collect())?)
    }

    /// Runs one pixel. A loop that is half typed may never end, and nothing can stop that on a GPU.
    fn try_the_middle(&self) -> Result<(), RunError> {
        let middle = self.size.map(|extent| extent / 2);
        let Some(triangle) = self.triangles()?.into_iter().find(|it| it.covers(middle)) else { return Ok(()) };
        let mut interpreter = self.interpreter(&self.analysis.module, self.limits.clone(), Mode::default());
        let mut team = self.pixels(&mut interpreter, &triangle, middle)?;
        Ok(interpreter.finish(&mut team)?)
    }

    pub(super) fn draw(&self) -> Result<Vec<u8>, RunError> {
        let [width, height] = self.size;
        let mut pixels = [0, 0, 0, u8::MAX].repeat(width as usize * height as usize);
        let mut interpreter = self.interpreter(&self.analysis.module, self.limits.clone(), Mode::default());
        let step = if self.has_derivatives() { 2 } else { 1 };
        for triangle in &self.triangles()? {
            let is_drawn = |[x, y]: [u32; 2]| x < width && y < height && triangle.covers([x, y]);
            for [x, y] in (0..height).step_by(step).flat_map(|y| (0..width).step_by(step).map(move |x| [x, y])) {
                if !(0..step as u32).any(|down| (0..step as u32).any(|across| is_drawn([x + across, y + down]))) {
                    continue;
                }
                let mut team = self.pixels(&mut interpreter, triangle, [x, y])?;
                interpreter.finish(&mut team)?;
                for member in &team.members {
                    let [x, y, _] = member.id().unwrap_or_default();
                    if let Some(result) = member.result().filter(|_| is_drawn([x, y])) {
                        let start = 4 * (y as usize * width as usize + x as usize);
                        pixels[start..start + 3].copy_from_slice(&colour_bytes(result));
                    }
                }
            }
        }
        Ok(pixels)
    }
}

/// The result is the colour, or a struct of it.
fn colour_bytes(result: &Value) -> [u8; 3] {
    let colour = result.parts().first().unwrap_or(result);
    [0, 1, 2].map(|channel| (colour.component(channel).as_f64() * 255.0).round() as u8)
}
