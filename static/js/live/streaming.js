/**
 * Parse the JSON body of `response`, calling `onProgress` for each chunk received.
 * @param {Response} response
 * @param {() => void} onProgress
 * @returns {Promise<unknown>}
 */
export function readJsonWithProgress(response, onProgress) {
  const observer = new TransformStream({
    transform(chunk, controller) {
      onProgress();
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(observer)).json();
}
