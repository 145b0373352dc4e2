/**
 * The shapes that the session's modules share. The server's side is collection/studies/state.py.
 *
 * @typedef {object} Door What the page knows before anyone has enrolled.
 * @property {string} study
 * @property {boolean} voice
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
 * @typedef {object} Part The welcome, a trial, or a song of the participant's choice.
 * @property {"welcome" | "practice" | "songs" | "own_songs"} stage
 * @property {number} position
 * @property {number} first_step
 * @property {string[]} steps
 * @property {Song} song Null unless the part is a trial.
 * @property {string | null} sound
 * @property {string | null} score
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
 * @property {"taps" | "voice"} mode
 * @property {number} practice_trials
 * @property {number} own_songs
 * @property {string[]} suggested_titles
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
 * @property {object | FormData} body Anything but a form, which can hold a file, is sent as JSON.
 *
 * @typedef {object} StepResult
 * @property {Upload[]} [uploads] Dropped in practice.
 * @property {boolean} [skipRest] Go on to the next part.
 *
 * @typedef {import("./session.js").Session} Session
 * @typedef {(session: Session, part: Part, ...settings: string[]) => Promise<StepResult>} Step
 */

export {};
