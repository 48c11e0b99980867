// Runs in a thread of its own, so that the times do not include the pauses of the thread that makes the load.
import { get } from 'node:http';
import { parentPort, workerData } from 'node:worker_threads';

const { urls, everyMs } = workerData;
const requests = [];

function timed(url) {
  const start = performance.now();
  return new Promise((resolve, reject) => {
    get(url, { agent: false }, (response) => {
      if (response.statusCode !== 200) reject(new Error(`${url} answered ${response.statusCode}`));
      response.resume().on('end', () => resolve(performance.now() - start));
    }).on('error', reject);
  });
}

// On a fixed beat, whether or not the request before has been answered, so that a pause is counted in full.
const timer = setInterval(() => requests.push(timed(urls[requests.length % urls.length])), everyMs);
parentPort.once('message', () => {
  clearInterval(timer);
  void Promise.all(requests).then((times) => parentPort.postMessage(times));
});
