import type { Problem } from '../contract/problem.ts';

/** A request that failed. `status` is 0 when Heddle did not answer at all. */
export class ApiError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem, options?: ErrorOptions) {
    super(problem.detail, options);
    this.name = 'ApiError';
    this.problem = problem;
  }

  static unreachable(url: string, cause: unknown): ApiError {
    const detail = `Heddle did not answer at ${url}.`;
    return new ApiError(
      { type: 'about:blank', title: 'No answer', status: 0, code: 'unavailable', detail },
      { cause },
    );
  }

  /** An answer that is no problem document came from something else, such as a proxy. */
  static async from(response: Response): Promise<ApiError> {
    if (response.headers.get('content-type')?.startsWith('application/problem+json')) {
      return new ApiError((await response.json()) as Problem);
    }
    const { status, statusText: title, url } = response;
    const detail = `${url} answered ${status} ${title}, and not as Heddle does.`;
    return new ApiError({ type: 'about:blank', title, status, code: 'unavailable', detail });
  }
}
