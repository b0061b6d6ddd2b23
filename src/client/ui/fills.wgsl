struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) colour: vec4<f32>,
}

@vertex
fn vertex(@location(0) position: vec2<f32>, @location(1) colour: vec4<f32>) -> Corner {
    return Corner(vec4(position, 0.0, 1.0), colour);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    return corner.colour;
}
