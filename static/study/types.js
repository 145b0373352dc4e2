/**
 * The shapes that the session's modules share. The server's side is collection/studies/state.py.
 *
 * @typedef {object} Door What the page knows before anyone has enrolled.
 * @property {string} study
 * @property {string} ticket From a preview or lab link.
 * @property {boolean} preview
 * @property {boolean} lab
 * @property {number | null} consent_version Null if the study admits nobody new.
 * @property {string} id_parameter Empty if participants need no recruiter id.
 * @property {string[]} kept_parameters
 * @property {string} recruiter_id
 * @property {Exit} no_consent_exit
 *
 * @typedef {{ code: string, url: string }} Exit
 * @typedef {{ title: string, artist: string, year: number | null, lyrics: string }} Song
 *
 * @typedef {object} Part The welcome, or one trial.
 * @property {"welcome" | "practice" | "songs"} stage
 * @property {number} position
 * @property {number} first_step
 * @property {string[]} steps
 * @property {Song} song Null in the welcome.
 * @property {string | null} sound
 * @property {import("../shared/roll.js").Melody | null} melody
 * @property {number} plays
 *
 * @typedef {object} State
 * @property {string} user_id
 * @property {string} session_id
 * @property {string} reference
 * @property {boolean} preview
 * @property {"in_progress" | "completed" | "no_sound"} outcome
 * @property {number} steps_done
 * @property {number} seconds_spent
 * @property {number | null} time_limit_minutes
 * @property {number} practice_trials
 * @property {number} planned_trials
 * @property {string} instructions
 * @property {{ text: string, choices: string[] }[]} questions
 * @property {Part[]} parts
 * @property {Exit | null} exit
 * @property {boolean} show_results
 *
 * @typedef {object} Upload
 * @property {"POST" | "PATCH" | "PUT"} method
 * @property {string} path
 * @property {object | Blob} body A Blob is sent as it is, and anything else as JSON.
 *
 * @typedef {object} StepResult
 * @property {Upload[]} [uploads] Dropped in practice.
 * @property {boolean} [skipRest] Go on to the next part.
 *
 * @typedef {(session: import("./session.js").Session, part: Part) => Promise<StepResult>} Step
 */

export {};
