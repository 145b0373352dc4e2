/**
 * iOS mutes Web Audio with the ring switch unless the session is "playback", and a "playback"
 * session blocks the microphone.
 * @param {"playback" | "play-and-record"} type
 */
export function useAudioSession(type) {
  const { audioSession } = /** @type {{ audioSession?: { type: string } }} */ (navigator);
  if (audioSession) audioSession.type = type;
}
