package io.pgsoak.app.web;

import io.dropwizard.jersey.errors.ErrorMessage;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;

/** Says why a request fits no resource, where Jersey would only repeat the name of the status. */
public final class JerseyErrors implements ExceptionMapper<ClientErrorException> {
    @Override
    public Response toResponse(ClientErrorException error) {
        Response response = error.getResponse();
        return Response.fromResponse(response)
                .type(MediaType.APPLICATION_JSON_TYPE)
                .entity(new ErrorMessage(response.getStatus(), message(error, response)))
                .build();
    }

    private static String message(ClientErrorException error, Response response) {
        String given = String.valueOf(error.getMessage());
        if (!given.startsWith("HTTP " + response.getStatus())) {
            return given;
        }
        return switch (response.getStatus()) {
            case 404 -> ErrorHandlers.NO_SUCH_ROUTE;
            case 405 -> "This route takes only " + response.getHeaderString(HttpHeaders.ALLOW) + ".";
            case 406 -> "This route serves nothing that the Accept header allows.";
            case 415 -> "This route cannot read a body of that Content-Type.";
            default -> response.getStatusInfo().getReasonPhrase() + ".";
        };
    }
}
