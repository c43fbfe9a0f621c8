import { GatewayError } from '../../core/errors.js';
import { Places } from '../kit/places.js';

export function malformed(format: string, source: string, offset: number, fault: string): GatewayError {
  const place = new Places(source).at(offset);
  const message = `The document is not valid ${format}, at line ${place.line}, column ${place.column}: ${fault}.`;
  return new GatewayError('malformed_document', message, place);
}
