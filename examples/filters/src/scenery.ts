/** A grainy landscape, so that the example needs no image file. */
export function paintScenery(context: OffscreenCanvasRenderingContext2D): void {
  const { width, height } = context.canvas;
  const sky = context.createLinearGradient(0, 0, 0, height * 0.7);
  sky.addColorStop(0, '#3b5fb0');
  sky.addColorStop(1, '#ffb070');
  context.fillStyle = sky;
  context.fillRect(0, 0, width, height);

  context.fillStyle = '#fff3c0';
  context.arc(width * 0.55, height * 0.3, 56, 0, 2 * Math.PI);
  context.fill();

  for (const [layer, colour] of ['#8a5a9a', '#2f3f70', '#3f9a70', '#14453a'].entries()) {
    context.fillStyle = colour;
    context.beginPath();
    context.moveTo(0, height);
    for (let x = 0; x <= width; x += 4) {
      const hills = 30 * Math.sin(x / 70 + layer * 2) + 9 * Math.sin(x / 23 + layer);
      context.lineTo(x, height * (0.48 + 0.13 * layer) + hills);
    }
    context.lineTo(width, height);
    context.fill();
  }

  const image = context.getImageData(0, 0, width, height);
  image.data.set(image.data.map((byte, at) => (at % 4 === 3 ? byte : byte + 50 * (Math.random() - 0.5))));
  context.putImageData(image, 0, 0);
}
