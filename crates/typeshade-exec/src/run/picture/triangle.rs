//! Which pixels a triangle covers, and what a fragment entry gets at each.

use typeshade_analysis::scene::location;
use typeshade_ir::value::Value;
use typeshade_ir::{Entry, IoBinding, Literal, StageIo};

#[derive(Clone)]
pub struct Vertex {
    /// In pixels, from the top left.
    x: f64,
    y: f64,
    depth: f64,
    inverse_w: f64,
    /// By location.
    varyings: Vec<(u32, Value)>,
}

pub struct Triangle(pub [Vertex; 3]);

/// One for each parameter of an entry.
pub fn arguments(entry: &Entry, input: impl Fn(&IoBinding) -> Value) -> Vec<Value> {
    let argument = |io: &StageIo| match io {
        StageIo::Value(binding) => input(binding),
        StageIo::Struct(fields) => Value::composite(fields.iter().map(&input)),
    };
    entry.inputs.iter().map(argument).collect()
}

impl Vertex {
    /// From the result of a vertex entry.
    pub fn new(entry: &Entry, result: &Value, size: [u32; 2]) -> Self {
        let outputs: Vec<(&IoBinding, &Value)> = match &entry.output {
            Some(StageIo::Struct(fields)) => fields.iter().zip(result.parts()).collect(),
            Some(StageIo::Value(binding)) => vec![(binding, result)],
            None => Vec::new(),
        };
        let position = outputs.iter().find(|(it, _)| matches!(it, IoBinding::Builtin { name: "position", .. }));
        let clip = [0, 1, 2, 3].map(|axis| position.map_or(0.0, |(_, value)| value.component(axis).as_f64()));
        let varyings = outputs.iter().filter_map(|&(binding, value)| Some((location(binding)?, value.clone())));
        Self { varyings: varyings.collect(), ..Self::at(clip, size) }
    }

    fn at([x, y, z, w]: [f64; 4], [width, height]: [u32; 2]) -> Self {
        let (x, y) = ((x / w + 1.0) / 2.0 * f64::from(width), (1.0 - y / w) / 2.0 * f64::from(height));
        Self { x, y, depth: z / w, inverse_w: 1.0 / w, varyings: Vec::new() }
    }
}

impl Triangle {
    pub fn covering(size: [u32; 2]) -> Self {
        Self([[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|[x, y]| Vertex::at([x, y, 0.0, 1.0], size)))
    }

    /// Twice the signed area that the point spans with the edge opposite each corner.
    fn areas(&self, [x, y]: [u32; 2]) -> [f64; 3] {
        let (x, y) = (f64::from(x) + 0.5, f64::from(y) + 0.5);
        [0, 1, 2].map(|corner| {
            let (from, to) = (&self.0[(corner + 1) % 3], &self.0[(corner + 2) % 3]);
            (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x)
        })
    }

    fn weights(&self, pixel: [u32; 2]) -> [f64; 3] {
        let areas = self.areas(pixel);
        areas.map(|area| area / areas.iter().sum::<f64>())
    }

    fn blend(&self, weights: [f64; 3], value: impl Fn(&Vertex) -> f64) -> f64 {
        self.0.iter().zip(weights).map(|(vertex, weight)| value(vertex) * weight).sum()
    }

    pub fn covers(&self, pixel: [u32; 2]) -> bool {
        // A sum of equal depths may round to just beyond them.
        const SLACK: f64 = 1e-9;
        let weights = self.weights(pixel);
        let is_in_view = (-SLACK..=1.0 + SLACK).contains(&self.blend(weights, |it| it.depth));
        is_in_view && weights.iter().all(|&weight| weight >= 0.0) && self.0.iter().all(|it| it.inverse_w > 0.0)
    }

    pub fn arguments(&self, entry: &Entry, pixel: [u32; 2]) -> Vec<Value> {
        let weights = self.weights(pixel);
        let inverse_w = self.blend(weights, |it| it.inverse_w);
        let floats = |numbers: &[f64]| Value::from_components(numbers.iter().map(|&it| Literal::F32(it as f32)));
        arguments(entry, |binding| match *binding {
            IoBinding::Builtin { name: "position", .. } => {
                let [x, y] = pixel.map(|it| f64::from(it) + 0.5);
                floats(&[x, y, self.blend(weights, |it| it.depth), inverse_w])
            }
            // Rows count downwards, so a triangle that turns counter-clockwise has a negative area.
            IoBinding::Builtin { .. } => (self.areas(pixel).iter().sum::<f64>() < 0.0).into(),
            IoBinding::Location { location, interpolation, .. } => {
                let of = |vertex: &Vertex| vertex.varyings.iter().find(|it| it.0 == location).map(|it| it.1.clone());
                let first = of(&self.0[0]).unwrap_or_default();
                let component = |vertex: &Vertex, at| of(vertex).map_or(0.0, |it| it.component(at).as_f64());
                let blended = |at| match interpolation {
                    Some(("linear", _)) => self.blend(weights, |it| component(it, at)),
                    _ => self.blend(weights, |it| component(it, at) * it.inverse_w) / inverse_w,
                };
                match interpolation {
                    Some(("flat", _)) => first,
                    _ => floats(&Vec::from_iter((0..first.width()).map(blended))),
                }
            }
        })
    }
}
